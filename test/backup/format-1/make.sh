#!/usr/bin/env bash
# Writes store.mdb.gz. The stored one was written by commit e0f19ac, the first release: keep it, and add a folder
# for each later format. Usage: make.sh PATH/TO/dist/cli.js
set -euo pipefail

cli=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

run() {
  node "$cli" run --modules Modules --no-wait "$@"
}

node "$cli" config apply - <<'JSON'
{ "range-element-index": [{ "scalar-type": "int", "namespace-uri": "", "localname": "n" }] }
JSON

# One commit each, so that stands are merged. Then some documents are replaced and deleted.
run -e "$(for n in {1..30}; do
  echo "xdmp:document-insert('/n/$n.xml', <r><n>$n</n><at>$n,$n</at><w>word$n</w></r>, (), 'numbers');"
done) xdmp:node-replace(doc('/n/1.xml')//w, <w>changed</w>), xdmp:document-delete('/n/2.xml')"

run -e '
  xdmp:document-insert("/Tórshavn.xml", <p:a xmlns:p="urn:p" b="c">d<!--e--></p:a>,
    map:new((map:entry("permissions", xdmp:permission("rest-reader", "read")), map:entry("collections", "odd"),
      map:entry("quality", 3), map:entry("metadata", map:entry("key", "value"))))),
  xdmp:document-insert("/a.json", object-node { "list": array-node { 1.5, true(), null-node {} } }),
  xdmp:document-insert("/a.txt", text { "plain text" }),
  xdmp:document-insert("/a.bin", binary { "00FF" });
  xdmp:document-set-property("/a.txt", <note>kept</note>)'

# These are built for stands that exist, and so have segments of their own.
node "$cli" config apply - <<'JSON'
{
  "geospatial-element-index": [{ "namespace-uri": "", "localname": "at", "coordinate-system": "wgs84" }],
  "range-path-index": [{ "scalar-type": "string", "path-expression": "/r/w" }]
}
JSON

node "$cli" run --database Modules -e '
  xdmp:document-insert("/mark.xqy", text { "declare variable $n external; xdmp:document-insert(""/done/"" || $n, <done/>)" }),
  xdmp:document-insert("/mark.sjs", text { "declareUpdate(); xdmp.documentInsert(""/done/script"", { done: true })" }),
  xdmp:document-insert("/fail.xqy", text { "error()" })'
node "$cli" run --modules Modules -e 'xdmp:spawn("/fail.xqy")' || true
run -e '
  for $n in 1 to 3 return xdmp:spawn("/mark.xqy", map:entry("n", $n)),
  xdmp:spawn("/mark.sjs"),
  let $captured := <done by="function"/>
  return xdmp:spawn-function(function () { xdmp:document-insert("/done/function", $captured) },
    <options xmlns="xdmp:eval"><update>true</update></options>)'

node "$cli" check
gzip --best --no-name <coppice-data/store.mdb >"$here/store.mdb.gz"
