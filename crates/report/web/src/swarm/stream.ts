// The bytes of a swarm's recording, read from first to last.

import { Fault } from "../log/fault";

export const DATA = "rabbitstew.swarm.data";

export function fault(words: string): Fault {
  return new Fault(`${DATA}: ${words}`);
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
