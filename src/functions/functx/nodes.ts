const [S, N, E] = ["as xs:string", "as node()", "as element()"];

/** A copy of the element with other content. */
const copy = (content: string): string => `element { node-name() } { ${content} }`;
const named = "[functx:name-test(name(), $names)]";
const unnamed = "[not(functx:name-test(name(), $names))]";
const deep = (call: string, ofElement: string): string => `$nodes ! (
  if (self::element()) then ${ofElement} else if (self::document-node()) then ${call} else .)`;

/** The functions of FunctX that read nodes, or give changed copies of them. */
export const NODE_FUNCTIONS: Readonly<Record<string, string>> = {
  [`name-test($name ${S}?, $names ${S}*) as xs:boolean`]: `
    $names = ($name, "*", "*:" || replace($name, ".*:", ""), $name[contains(., ":")] ! (substring-before(., ":") || ":*"))`,
  [`add-attributes($elements ${E}*, $names as xs:QName*, $values as xs:anyAtomicType*) ${E}*`]: `
    for $element in $elements
    return $element ! ${copy(`for $name at $at in $names where not($name = $element/@*/node-name()) return attribute { $name } { $values[$at] }, @*, node()`)}`,
  [`add-or-update-attributes($elements ${E}*, $names as xs:QName*, $values as xs:anyAtomicType*) ${E}*`]: `
    $elements ! ${copy("for $name at $at in $names return attribute { $name } { $values[$at] }, @*[not(node-name() = $names)], node()")}`,
  [`remove-attributes($elements ${E}*, $names ${S}*) ${E}*`]: `$elements ! ${copy(`@*${unnamed}, node()`)}`,
  [`remove-elements($elements ${E}*, $names ${S}*) ${E}*`]: `$elements ! ${copy(`@*, node() except *${named}`)}`,
  [`remove-attributes-deep($nodes ${N}*, $names ${S}*) ${N}*`]: deep(
    "functx:remove-attributes-deep(node(), $names)",
    copy(`@*${unnamed}, functx:remove-attributes-deep(node(), $names)`),
  ),
  [`remove-elements-deep($nodes ${N}*, $names ${S}*) ${N}*`]: deep(
    "functx:remove-elements-deep(node(), $names)",
    `.${unnamed} ! ${copy("@*, functx:remove-elements-deep(node(), $names)")}`,
  ),
  [`change-element-ns-deep($nodes ${N}*, $namespace ${S}, $prefix ${S}) ${N}*`]: deep(
    "functx:change-element-ns-deep(node(), $namespace, $prefix)",
    `element { QName($namespace, string-join(($prefix[.], local-name()), ":")) } { @*, functx:change-element-ns-deep(node(), $namespace, $prefix) }`,
  ),
  [`wrap-values-in-elements($values as xs:anyAtomicType*, $name as xs:QName) ${E}*`]: `$values ! element { $name } { . }`,
  [`has-empty-content($element ${E}) as xs:boolean`]: `empty($element/node())`,
  [`has-simple-content($element ${E}) as xs:boolean`]: `$element/text() and not($element/*)`,
  [`has-mixed-content($element ${E}) as xs:boolean`]: `$element/* and $element/text()[normalize-space()]`,
  [`has-element-only-content($element ${E}) as xs:boolean`]: `$element/* and not($element/text()[normalize-space()])`,
  [`is-ancestor($first ${N}, $second ${N}) as xs:boolean`]: `exists($second/ancestor::node() intersect $first)`,
  [`is-descendant($first ${N}, $second ${N}) as xs:boolean`]: `functx:is-ancestor($second, $first)`,
  [`depth-of-node($node ${N}?) as xs:integer`]: `count($node/ancestor-or-self::node())`,
  [`leaf-elements($root ${N}?) ${E}*`]: `$root/descendant-or-self::*[not(*)]`,
  [`first-node($nodes ${N}*) ${N}?`]: `head($nodes | ())`,
  [`last-node($nodes ${N}*) ${N}?`]: `($nodes | ())[last()]`,
  [`distinct-element-names($nodes ${N}*) ${S}*`]: `distinct-values($nodes/descendant-or-self::* ! name())`,
  [`distinct-attribute-names($nodes ${N}*) ${S}*`]: `distinct-values($nodes//@* ! name())`,
  [`distinct-element-paths($nodes ${N}*) ${S}*`]: `distinct-values(functx:path-to-node($nodes/descendant-or-self::*))`,
  [`index-of-deep-equal-node($nodes ${N}*, $node ${N}) as xs:integer*`]: `$nodes ! (if (deep-equal(., $node)) then position() else ())`,
  [`is-node-in-sequence-deep-equal($node ${N}?, $nodes ${N}*) as xs:boolean`]: `exists($nodes[deep-equal(., $node)])`,
};
