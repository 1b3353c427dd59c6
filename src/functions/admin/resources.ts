// Finding, creating and deleting databases, forests, servers and mimetypes.
import { CONFIG, EDITED } from "./core.ts";

const NEW_SERVER = `${CONFIG}, $group as xs:integer, $name as xs:string, $root as xs:string, $port as xs:integer, $modules as item(), $database as xs:integer`;

/** `stem` is what the library calls the kind. */
function finders(kind: string, stem: string = kind, groups: string = ""): string {
  return `
declare function admin:get-${stem}-ids(${CONFIG}) as xs:unsignedLong* {
  admin:ids(admin:all($config, "${kind}"))
};
declare function admin:${stem}-exists(${CONFIG}, ${groups} $name as xs:string) as xs:boolean {
  exists(admin:with-name($config, "${kind}", $name))
};
declare function admin:${stem}-get-id(${CONFIG}, ${groups} $name as xs:string) as xs:unsignedLong {
  admin:ids(admin:found(admin:with-name($config, "${kind}", $name), "${kind}", $name))
};
declare function admin:${stem}-get-name(${CONFIG}, $id as xs:integer) as xs:string {
  string(admin:name-of(admin:with-id($config, "${kind}", $id)))
};`;
}

function serversOfType(type: string): string {
  return `
declare function admin:${type}-server-create(${NEW_SERVER}) ${EDITED} {
  admin:create($config, "server", $name, map {
    "server-type": "${type}", "group-name": admin:name-for($config, "group", $group), "root": $root, "port": $port,
    "modules-database": admin:name-for($config, "database", $modules),
    "content-database": admin:name-for($config, "database", $database)
  })
};
declare function admin:group-get-${type}server-ids(${CONFIG}, $group as xs:integer) as xs:unsignedLong* {
  admin:with-id($config, "group", $group) ! admin:ids(admin:all($config, "server")[gr:server-type = "${type}"])
};`;
}

const DATABASES = `
declare function admin:database-create(${CONFIG}, $name as xs:string, $security as xs:integer, $schemas as xs:integer?) ${EDITED} {
  admin:create($config, "database", $name, map {
    "security-database": admin:name-for($config, "database", $security),
    "schema-database": admin:name-for($config, "database", $schemas),
    "forests": ()
  })
};
declare function admin:database-delete(${CONFIG}, $ids as xs:integer*) ${EDITED} {
  admin:delete($config, $ids ! admin:with-id($config, "database", .))
};
declare function admin:database-get-attached-forests(${CONFIG}, $id as xs:integer) as xs:unsignedLong* {
  admin:members(admin:with-id($config, "database", $id), "forests") ! admin:id-for($config, "forest", .)
};
declare function admin:database-attach-forest(${CONFIG}, $id as xs:integer, $forest as xs:integer) ${EDITED} {
  admin:add-to(admin:with-id($config, "database", $id), "forests", <db:forest>{ admin:forest-get-name($config, $forest) }</db:forest>)
};
declare function admin:database-detach-forest(${CONFIG}, $id as xs:integer, $forest as xs:integer) ${EDITED} {
  admin:delete-from(admin:with-id($config, "database", $id), "forests", <db:forest>{ admin:forest-get-name($config, $forest) }</db:forest>)
};`;

const FORESTS = `
declare function admin:forest-create(${CONFIG}, $name as xs:string, $host as xs:integer, $directory as xs:string?) ${EDITED} {
  admin:create($config, "forest", $name, map { "host": admin:name-for($config, "host", $host), "data-directory": $directory })
};
declare function admin:forest-delete(${CONFIG}, $ids as xs:integer*, $delete-data as xs:boolean) ${EDITED} {
  admin:delete($config, $ids ! admin:with-id($config, "forest", .))
};
declare function admin:forest-get-host(${CONFIG}, $id as xs:integer) as xs:unsignedLong {
  admin:with-id($config, "forest", $id) ! admin:get-host-ids($config)
};
declare function admin:forest-get-replicas(${CONFIG}, $id as xs:integer) as xs:unsignedLong* {
  admin:members(admin:with-id($config, "forest", $id), "forest-replicas") ! admin:id-for($config, "forest", .)
};`;

const SERVERS = `
declare function admin:appserver-delete(${CONFIG}, $ids as xs:integer*) ${EDITED} {
  admin:delete($config, $ids ! admin:with-id($config, "server", .))
};
declare function admin:appserver-copy(${CONFIG}, $id as xs:integer, $group as xs:integer?, $name as xs:string, $port as xs:integer) ${EDITED} {
  let $values := admin:with-id($config, "server", $id)/(* except gr:id) ! map { local-name(): node() }
  return admin:create($config, "server", $name, map:put(map:merge($values), "port", $port))
};
declare function admin:group-get-appserver-ids(${CONFIG}, $group as xs:integer) as xs:unsignedLong* {
  admin:with-id($config, "group", $group) ! admin:get-appserver-ids($config)
};
declare function admin:group-get-taskserver-id(${CONFIG}, $group as xs:integer) as xs:unsignedLong {
  admin:with-id($config, "group", $group) ! admin:ids(admin:all($config, "task-server"))
};
declare function admin:group-get-host-ids(${CONFIG}, $group as xs:integer) as xs:unsignedLong* {
  admin:with-id($config, "group", $group) ! admin:get-host-ids($config)
};`;

const MIMETYPES = `
declare function admin:mimetype($name as xs:string, $extensions as xs:string, $format as xs:string) as element(mt:mimetype) {
  <mt:mimetype><mt:name>{ $name }</mt:name><mt:extensions>{ $extensions }</mt:extensions><mt:format>{ $format }</mt:format></mt:mimetype>
};
declare function admin:mimetypes-get(${CONFIG}) as element(mt:mimetype)* {
  admin:all($config, "mimetype") ! admin:mimetype(gr:name, string-join(gr:extensions/*, " "), gr:format)
};
declare function admin:mimetypes-add(${CONFIG}, $mimetypes as element(mt:mimetype)*) ${EDITED} {
  fold-left($mimetypes, $config, function($config, $each) {
    admin:create($config, "mimetype", string($each/mt:name), map {
      "extensions": tokenize($each/mt:extensions) ! <gr:extension>{ . }</gr:extension>, "format": string($each/mt:format)
    })
  })
};
declare function admin:mimetypes-delete(${CONFIG}, $mimetypes as element(mt:mimetype)*) ${EDITED} {
  admin:delete($config, $mimetypes/mt:name ! admin:found(admin:with-name($config, "mimetype", .), "mimetype", .))
};`;

export function resourceFunctions(): string {
  return [
    ...["database", "forest", "group", "host"].map((kind) => finders(kind)),
    finders("server", "appserver", "$groups as xs:integer*,"),
    ...["http", "xdbc"].map(serversOfType),
    ...[DATABASES, FORESTS, SERVERS, MIMETYPES],
  ].join("");
}
