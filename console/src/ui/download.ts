export function download(name: string, parts: BlobPart[]): void {
  // As bytes, so that the browser never shows it as a page of this origin.
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
