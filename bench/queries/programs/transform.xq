xquery version "3.1";
(: A recursive typeswitch that turns a book into a page. :)
declare variable $n as xs:integer external := 6000;

declare function local:section($number as xs:integer, $depth as xs:integer) as element(section) {
  <section id="s{$number}-{$depth}">
    <title>Part {$number}</title>
    <para>Some <emphasis role="strong">marked</emphasis> text, and a <link to="s{$number + 1}-1">link</link>.</para>
    <!-- to do -->
    <list>{for $i in 1 to 3 return <entry>point {$i}</entry>}</list>
    {if ($depth < 3) then local:section($number, $depth + 1) else ()}
  </section>
};

declare function local:render($nodes as node()*) as node()* {
  for $node in $nodes
  return typeswitch ($node)
    case text() return $node
    case comment() return ()
    case element(section) return <div class="section">{$node/@id, local:render($node/node())}</div>
    case element(title) return element { "h" || count($node/ancestor::section) } { local:render($node/node()) }
    case element(para) return <p>{local:render($node/node())}</p>
    case element(emphasis) return <em>{local:render($node/node())}</em>
    case $link as element(link) return <a href="#{$link/@to}">{local:render($link/node())}</a>
    default return element { node-name($node) } { $node/@*, local:render($node/node()) }
};

let $page := local:render(<book>{for $i in 1 to $n return local:section($i, 1)}</book>)
return count($page//*) || " " || count($page//h3) || " " || string-length($page)
