#!/usr/bin/env bash
# Writes store.mdb.gz and backup/: format 1 with all that the server's release can store. Keep the stored ones.
# Usage: make.sh PATH/TO/dist/cli.js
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
[
  {
    "database-name": "Documents",
    "stemmed-searches": "basic",
    "range-element-index": [{ "scalar-type": "int", "localname": "n" }],
    "range-element-attribute-index": [{ "scalar-type": "date", "parent-localname": "r", "localname": "on" }],
    "field": [{ "field-name": "words", "field-path": [{ "path": "/r/w", "weight": 1 }] }],
    "range-field-index": [{ "scalar-type": "string", "field-name": "words" }]
  },
  { "database-name": "Shop" },
  { "server-name": "shop", "port": 8010, "enabled": false, "content-database": "Shop", "modules-database": "Modules" },
  { "connection-name": "till", "driver": "sqlite:/srv/till.db" },
  { "role-name": "staff", "role": ["rest-reader"] },
  { "user-name": "ann", "password": "a long secret", "role": ["staff"] },
  { "privilege-name": "audit", "action": "urn:audit", "kind": "execute", "role": ["staff"] },
  { "local-name": "peek", "namespace": "urn:lib", "document-uri": "/lib.xqy", "modules-database": "Modules", "role": ["staff"] },
  { "collection": "guarded", "permission": [{ "role-name": "staff", "capability": "update" }] },
  { "name": "application/x-plot", "extension": ["plot"], "format": "text" },
  {
    "task-server-name": "TaskServer",
    "threads": 3,
    "scheduled-task": [
      { "task-path": "mark.xqy", "task-root": "/", "task-modules": "Modules", "task-type": "once", "task-start-date": "2999-01-01" }
    ]
  }
]
JSON

run --database Modules -e '
  xdmp:document-insert("/mark.xqy", text { "declare variable $n external; xdmp:document-insert(""/done/"" || $n, <done/>)" }),
  xdmp:document-insert("/fail.xqy", text { "error()" }),
  xdmp:document-insert("/stamp.xqy", text { "
    declare namespace trgr = ""http://marklogic.com/xdmp/triggers"";
    declare variable $trgr:uri external;
    xdmp:node-insert-child(doc($trgr:uri)/*, <stamp/>)" })'
run --database Triggers -e '
  import module namespace trgr = "http://marklogic.com/xdmp/triggers" at "/MarkLogic/triggers.xqy";
  trgr:create-trigger("stamp", "Stamps new parcels",
    trgr:trigger-data-event(trgr:directory-scope("/parcels/", "1"), trgr:document-content("create"), trgr:pre-commit()),
    trgr:trigger-module(xdmp:database("Modules"), "/", "stamp.xqy"), true(), ())'
run --database Shop -e 'xdmp:document-insert("/cart.json", object-node { "items": array-node { 1, 2 } })'

# The large document has a block to itself, which a merge shares with the stand that wrote it.
run -e "xdmp:document-insert('/large.xml', <large>{(1 to 9000) ! <e/>}</large>), xdmp:document-insert('/gone.xml', <gone/>);
  xdmp:document-delete('/gone.xml');
  for \$n in 1 to 9
  return xdmp:document-insert('/n/' || \$n || '.xml', <r on='2020-01-0{\$n}'><n>{\$n}</n><at>{\$n},{\$n}</at><w>word{\$n}</w></r>)"
node "$cli" compact

run -e '
  xdmp:document-insert("/staff.xml", <p:a xmlns:p="urn:p">Tórshavn</p:a>,
    map:new((map:entry("permissions", xdmp:permission("staff", "read")), map:entry("collections", "guarded"),
      map:entry("quality", 3), map:entry("metadata", map:entry("key", "value"))))),
  xdmp:document-insert("/a.bin", binary { "00FF" }),
  xdmp:document-insert("/a.txt", text { "plain text" }),
  xdmp:document-delete("/n/9.xml");
  xdmp:document-set-property("/a.bin", <note>kept</note>)'
node "$cli" config apply - <<'JSON'
{ "geospatial-element-index": [{ "localname": "at" }] }
JSON

node "$cli" run --modules Modules -e 'xdmp:spawn("/fail.xqy")' || true
run -e '
  for $n in 1 to 2 return xdmp:spawn("/mark.xqy", map:entry("n", $n)),
  xdmp:spawn("/mark.xqy", map:entry("n", 3), map:entry("priority", "higher")),
  let $captured := <done by="function"/>
  return xdmp:spawn-function(function () { xdmp:document-insert("/done/function", $captured) }, map:entry("update", "true"))'

node "$cli" check
rm -rf "$here/backup"
node "$cli" backup "$here/backup"
gzip --best --no-name <coppice-data/store.mdb >"$here/store.mdb.gz"
