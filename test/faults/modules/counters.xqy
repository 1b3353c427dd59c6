module namespace counters = "counters";

(: Adding is not idempotent, so a commit that is applied twice shows. :)
declare function counters:add($uri, $amount) {
  xdmp:document-insert($uri, <counter>{ sum((doc($uri)/counter/xs:integer(.), xs:integer($amount))) }</counter>)
};

declare function counters:total($directory) {
  sum(xdmp:directory($directory)/counter/xs:integer(.))
};
