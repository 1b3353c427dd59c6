export const NAMESPACES = `xmlns:p="http://www.w3.org/ns/xproc" xmlns:c="http://www.w3.org/ns/xproc-step"
  xmlns:ml="http://xmlcalabash.com/ns/extensions/marklogic" xmlns:my="urn:mine"`;

/** A pipeline with the ports source, parameters and result. */
export const pipelineOf = (steps: string) =>
  `<p:pipeline ${NAMESPACES} version="1.0" name="main" exclude-inline-prefixes="#all">\n${steps}</p:pipeline>`;

/** A pipeline with only the port source. */
export const consumerOf = (steps: string) =>
  `<p:declare-step ${NAMESPACES} version="1.0"><p:input port="source"/>${steps}</p:declare-step>`;

export const inline = (port: string, content: string) =>
  `<p:input port="${port}"><p:inline>${content}</p:inline></p:input>`;

export const insertAs = (uri: string) =>
  `<ml:insert-document collections="logs"><p:with-option name="uri" select="${uri}"/></ml:insert-document>`;

/** Stores a log, without its bad entries, under its id. */
export const STORE_LOG = consumerOf(
  `<p:delete match="entry[@bad]"/>${insertAs("concat('/', /log/@id, '.xml')")}`,
);

export const stylesheetOf = (templates: string) =>
  `<xsl:stylesheet xmlns:xsl="http://www.w3.org/1999/XSL/Transform" version="3.0">${templates}</xsl:stylesheet>`;
