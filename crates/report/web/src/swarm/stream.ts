// The bytes of a swarm's recording, read from first to last.

import { Fault } from "../log/fault";

export function fault(words: string): Fault {
  return new Fault(`rabbitstew.swarm.data: ${words}`);
}

/** Stops as soon as there is more than was promised, so that a small file cannot fill the memory. */
export async function inflated(base64: string, length: number): Promise<Uint8Array<ArrayBuffer>> {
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
    throw fault("is damaged: it is not a whole zlib stream in base64");
  }
  if (filled !== length)
    throw fault(`is damaged: it has ${filled > length ? "more" : "fewer"} than the ${length} bytes promised`);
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

export class Stream {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get left(): number {
    return this.bytes.length - this.at;
  }

  /** A view, and not a copy. */
  take(count: number): Uint8Array {
    if (count > this.left) throw fault("is damaged: it ends too soon");
    return this.bytes.subarray(this.at, (this.at += count));
  }

  /** Whole numbers that rise, from `least` up to below `bound`. */
  rising(least: number, bound: number): Uint32Array {
    const count = this.number();
    if (count > this.left) throw fault("is damaged: it ends too soon");
    const numbers = new Uint32Array(count);
    for (let index = 0, last = -1; index < count; index++) {
      numbers[index] = last += 1 + this.number();
      if (last < least || last >= bound) throw fault("is damaged: it names a rover that cannot be there");
    }
    return numbers;
  }

  /** LEB128. */
  private number(): number {
    for (let value = 0, weight = 1; weight < 2 ** 35 && this.left > 0; weight *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
    throw fault("is damaged: a number in it does not end");
  }
}
