// What `bundle.rs` puts into a page.

export function pageContents(): unknown {
  return JSON.parse(document.getElementById("contents")?.textContent ?? "");
}

/** From gzip in base64. */
export async function unpacked(packed: string, type = ""): Promise<Blob> {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const blob = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).blob();
  return blob.slice(0, blob.size, type);
}
