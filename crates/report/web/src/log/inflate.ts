// Inflates the zlib streams that logs carry in base64.

import { Fault } from "./fault";

/** Stops as soon as there is more than was promised, so that a small file cannot fill the memory. A fault names the `key`. */
export async function inflated(
  base64: string,
  length: number,
  key: string,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  let filled = 0;
  try {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    const reader = piecesOf(packed).pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      filled += piece.value.length;
      if (filled > length) break;
      bytes.set(piece.value, filled - piece.value.length);
    }
    await reader.cancel();
  } catch {
    throw new Fault(`${key}: is damaged: it is not a whole zlib stream in base64`);
  }
  if (filled !== length)
    throw new Fault(
      `${key}: is damaged: it has ${filled > length ? "more" : "fewer"} than the ${length} bytes promised`,
    );
  return bytes;
}

/** A browser inflates all of each piece that it is given, which may grow a thousandfold. */
function piecesOf(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  let at = 0;
  return new ReadableStream<BufferSource>({
    pull: (stream) =>
      at < bytes.length ? stream.enqueue(bytes.subarray(at, (at += 2 ** 16))) : stream.close(),
  });
}
