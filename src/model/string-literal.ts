/** The text as XQuery source. */
export function stringLiteral(text: string): string {
  return `"${text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("\r", "&#xD;")}"`;
}
