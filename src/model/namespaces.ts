export const XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace";
export const XMLNS_NAMESPACE = "http://www.w3.org/2000/xmlns/";
export const XS_NAMESPACE = "http://www.w3.org/2001/XMLSchema";
export const XSI_NAMESPACE = "http://www.w3.org/2001/XMLSchema-instance";
export const FN_NAMESPACE = "http://www.w3.org/2005/xpath-functions";
export const MATH_NAMESPACE = `${FN_NAMESPACE}/math`;
export const MAP_NAMESPACE = `${FN_NAMESPACE}/map`;
export const ARRAY_NAMESPACE = `${FN_NAMESPACE}/array`;
const LOCAL_NAMESPACE = "http://www.w3.org/2005/xquery-local-functions";
export const ERR_NAMESPACE = "http://www.w3.org/2005/xqt-errors";
export const XQUERY_NAMESPACE = "http://www.w3.org/2012/xquery";
export const OUTPUT_NAMESPACE = "http://www.w3.org/2010/xslt-xquery-serialization";
export const XHTML_NAMESPACE = "http://www.w3.org/1999/xhtml";
export const XPROC_NAMESPACE = "http://www.w3.org/ns/xproc";

export const XDMP_NAMESPACE = "http://marklogic.com/xdmp";
export const REST_NAMESPACE = "http://marklogic.com/rest-api";
export const CTS_NAMESPACE = "http://marklogic.com/cts";
export const MARKLOGIC_MAP_NAMESPACE = `${XDMP_NAMESPACE}/map`;
const MARKLOGIC_MATH_NAMESPACE = `${XDMP_NAMESPACE}/math`;
export const JSON_NAMESPACE = `${XDMP_NAMESPACE}/json`;
export const ERROR_NAMESPACE = `${XDMP_NAMESPACE}/error`;
export const PROPERTY_NAMESPACE = `${XDMP_NAMESPACE}/property`;
export const SECURITY_NAMESPACE = `${XDMP_NAMESPACE}/security`;

/** The prefixes that XQuery 1.0 predeclares. */
export const XQUERY_1_PREFIXES: ReadonlyMap<string, string> = new Map([
  ["xml", XML_NAMESPACE],
  ["xs", XS_NAMESPACE],
  ["xsi", XSI_NAMESPACE],
  ["fn", FN_NAMESPACE],
  ["local", LOCAL_NAMESPACE],
  ["err", ERR_NAMESPACE],
]);

/** The prefixes that XQuery 3.0 and 3.1 predeclare. */
export const XQUERY_3_PREFIXES: ReadonlyMap<string, string> = new Map([
  ...XQUERY_1_PREFIXES,
  ["math", MATH_NAMESPACE],
  ["map", MAP_NAMESPACE],
  ["array", ARRAY_NAMESPACE],
]);

/** The prefixes that 1.0-ml predeclares. Its `map` and `math` are not the W3C's. */
export const MARKLOGIC_PREFIXES: ReadonlyMap<string, string> = new Map([
  ...XQUERY_1_PREFIXES,
  ["xqterr", ERR_NAMESPACE],
  ["xdmp", XDMP_NAMESPACE],
  ["cts", CTS_NAMESPACE],
  ["map", MARKLOGIC_MAP_NAMESPACE],
  ["math", MARKLOGIC_MATH_NAMESPACE],
  ["json", JSON_NAMESPACE],
  ["error", ERROR_NAMESPACE],
  ["prop", PROPERTY_NAMESPACE],
  ["sec", SECURITY_NAMESPACE],
  ["dbg", `${XDMP_NAMESPACE}/dbg`],
  ["dir", `${XDMP_NAMESPACE}/directory`],
  ["lock", `${XDMP_NAMESPACE}/lock`],
  ["prof", `${XDMP_NAMESPACE}/profile`],
  ["sc", `${XDMP_NAMESPACE}/schema-components`],
  ["spell", `${XDMP_NAMESPACE}/spell`],
  ["sql", `${XDMP_NAMESPACE}/sql`],
  ["tde", `${XDMP_NAMESPACE}/tde`],
  ["temporal", `${XDMP_NAMESPACE}/temporal`],
  ["xqe", "http://marklogic.com/xqe"],
  ["geo", "http://marklogic.com/geospatial"],
  ["sem", "http://marklogic.com/semantics"],
  ["dav", "DAV:"],
  ["rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"],
]);
