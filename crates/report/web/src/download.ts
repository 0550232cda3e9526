/** Hands a file to the user. */
export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // There is no event for when the browser has taken it.
  setTimeout(() => URL.revokeObjectURL(href), 30_000);
}
