/** Has the browser save a reply, which it streams to disk. */
export function download(url: string, name = ""): void {
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
}
