import { expect, test } from "vitest";
import { passwordDigest } from "../../src/database/security/records.ts";
import { PASSWORD, sharedServer } from "../support/server.ts";
import { outcome, SEC } from "./support.ts";

const server = sharedServer();

const EVAL = '"http://marklogic.com/xdmp/privileges/xdbc-eval", "execute"';
const AMP = '"urn:lib", "f", "/lib.xqy", 0';
const read = (name: string): string => `xdmp:permission("${name}", "read")`;

/** They run in order. */
const STEPS: [code: string, expected: string][] = [
  ['sec:create-role("a", "first", (), (), ()) = xdmp:permission("admin", "read")/sec:role-id', "false"],
  [`sec:create-role("b", (), "a", ${read("a")}, "c") = sec:get-role-ids("b")`, "true"],
  ['sec:create-role("a", (), (), (), ())', "SEC-ROLEEXISTS"],
  ['sec:create-role("c", (), "missing", (), ())', "SEC-ROLEDNE"],
  ['sec:create-role("c", (), (), (), (), "compartment")', "COPPICE-UNSUPPORTED"],
  [`sec:create-user("u", "", "${PASSWORD}", "b", (), (), ()) = sec:uid-for-name("u")`, "true"],
  ['sec:create-user("u", "", "p", (), (), ())', "SEC-USEREXISTS"],
  ['sec:create-user("v", "", "", (), (), ())', "MANAGE-INVALIDPAYLOAD"],
  [
    'sec:user-exists("u"), sec:user-exists("v"), sec:role-exists("b"), sec:role-get-description("a")',
    "true false true first",
  ],
  ['sec:user-get-roles("v")', "SEC-USERDNE"],
  ['xdmp:user-roles("u") ! xdmp:role-name(.), sec:get-role-names(xdmp:role-roles("b"))/string()', "b a a"],
  [
    'sec:get-user-names(xdmp:user("u"))/string(), xdmp:userid-roles(xdmp:user("u"))[1] = xdmp:role("b")',
    "u true",
  ],
  [
    'sec:role-get-default-permissions("b")/sec:role-id = xdmp:role("a"), sec:role-get-default-collections("b")',
    "true c",
  ],
  [`sec:user-set-default-permissions("u", ${read("b")}), sec:user-set-default-collections("u", "d")`, ""],
  [
    'sec:user-add-roles("u", ("app-user", "b")), sec:user-remove-roles("u", "app-user"), sec:user-get-roles("u")',
    "b",
  ],
  [`sec:privilege-add-roles(${EVAL}, "a"), sec:privilege-get-roles(${EVAL})`, "a"],
  [
    `sec:user-privileges("u")/sec:privilege-name/string(), xdmp:privilege-roles(${EVAL}) = xdmp:role("a")`,
    "xdbc-eval true",
  ],
  [
    'sec:create-privilege("p", "urn:p", "execute", "b") = sec:get-privilege("urn:p", "execute")/sec:privilege-id',
    "true",
  ],
  ['sec:create-privilege("q", "urn:p", "execute", ())', "SEC-PRIVEXISTS"],
  [
    'sec:privilege-set-name("urn:p", "execute", "q"), sec:role-privileges("b")/sec:privilege-name/string()',
    "xdbc-eval q",
  ],
  [
    'xdmp:privilege("urn:p", "execute") > 0, sec:remove-privilege("urn:p", "execute"), sec:privilege-exists("urn:p", "execute")',
    "true false",
  ],
  [`sec:remove-privilege(${EVAL})`, "MANAGE-INVALIDPAYLOAD"],
  ['sec:remove-role("admin")', "MANAGE-INVALIDPAYLOAD"],
  [`sec:create-amp(${AMP}, "a") = sec:get-amp(${AMP})/sec:amp-id, sec:amp-add-roles(${AMP}, "b")`, "true"],
  [
    `sec:remove-role-from-amps("a"), sec:amp-get-roles(${AMP}), count(xdmp:amp-roles(${AMP})), xdmp:amp(${AMP}) > 0`,
    "b 2 true",
  ],
  [`sec:remove-amp(${AMP}), sec:amp-exists(${AMP})`, "false"],
  [
    `sec:protect-collection("k", ${read("a")}) > 0, sec:collection-add-permissions("k", (${read("a")}, ${read("b")}))`,
    "true",
  ],
  [
    `sec:collection-remove-permissions("k", ${read("a")}), sec:collection-get-permissions("k")/sec:role-id = xdmp:role("a")`,
    "false",
  ],
  ['sec:unprotect-collection("k"), sec:get-collection("k")', "SEC-COLCDNE"],
  ['sec:check-admin(), xdmp:can-grant-roles("a"), xdmp:database-name(xdmp:security-database())', "Security"],
];

test("security.xqy makes, reads, changes and removes each kind of record", async () => {
  for (const [code, expected] of STEPS)
    expect.soft(await outcome(server, "admin", SEC + code, "?database=Security"), code).toBe(expected);
  const defaults = "count(xdmp:default-permissions()), xdmp:default-collections()";
  expect(await outcome(server, "u", defaults)).toBe("2 d c");
  await server.query(`${SEC} sec:remove-role("a")`);
  expect(await outcome(server, "u", "1")).toBe("SEC-PRIV");
  await server.query(`${SEC} sec:user-set-password("u", "another")`);
  expect((await server.fetch("/v1/ping", { user: "u" })).status).toBe(401);
});

test("a script can use it", async () => {
  const script = `//
    declareUpdate();
    const sec = require("/MarkLogic/security.xqy");
    sec.createRole("js", "", ["app-user"], [xdmp.permission("app-user", "read")], null);
    sec.createUser("jo", "", "secret", null, null, null);
    sec.userAddRoles("jo", ["js", "app-user"]);
    [sec.roleExists("js"), fn.count(sec.userGetRoles("jo")), fn.count(sec.roleGetDefaultPermissions("js"))]`;
  expect(await outcome(server, "admin", script)).toBe("[true,2,1]");
});

test("nothing shows a credential", async () => {
  const shown = [
    ...(await server.query('xdmp:configuration(), xdmp:security-records("user")')),
    await (await server.fetch("/manage/v2/users/admin/properties?format=json")).text(),
  ].join();
  expect(shown).toContain("admin");
  for (const secret of [PASSWORD, passwordDigest("admin", PASSWORD)]) expect(shown).not.toContain(secret);
});
