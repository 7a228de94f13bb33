/** Has the browser save a reply, which it streams to disk. */
export function download(url: string, name = ""): void {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}

/** Has the browser save something that the page holds. */
export function downloadBlob(blob: Blob, name: string): void {
  const url = URL.createObjectURL(blob);
  download(url, name);
  // Nothing tells when the browser has read it.
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
