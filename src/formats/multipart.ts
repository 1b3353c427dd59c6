export interface Framing {
  readonly boundary: string;
  /** REST clients need CRLF, and XCC a bare LF. */
  readonly newline: "\r\n" | "\n";
}

/** What goes before the content of a part, with the line end that closes the part before it. */
export function partHead(
  { boundary, newline }: Framing,
  headers: Record<string, string | undefined>,
): string {
  let head = `${newline}--${boundary}${newline}`;
  for (const name in headers) {
    const value = headers[name];
    if (value !== undefined) head += `${name}: ${value.replace(/[\r\n]/g, encodeURIComponent)}${newline}`;
  }
  return head + newline;
}

/** What follows the last part. */
export function multipartEnd({ boundary, newline }: Framing): string {
  return `${newline}--${boundary}--${newline}`;
}

export function multipartType({ boundary }: Framing): string {
  return `multipart/mixed; boundary=${boundary}`;
}

/** The boundary is new each time, so that no stored text can hold it. */
export function newFraming(newline: Framing["newline"] = "\r\n"): Framing {
  return { boundary: crypto.randomUUID(), newline };
}
