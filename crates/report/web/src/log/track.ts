// Motion as keys, so that what lies still costs nothing.

/** Frames and values, from frame 0 on. Between two keys the value slides evenly. */
export interface Track {
  frames: Uint32Array<ArrayBuffer>;
  /** Three for each frame, or four of a unit quaternion on the same side as the one before. */
  values: Float32Array<ArrayBuffer>;
  /** If not, its one key is the object's own value. */
  isInFrames: boolean;
}

export interface Motion {
  t: Track;
  r: Track;
  s: Track;
}

export class TrackBuilder {
  private readonly frames: number[] = [];
  private readonly values: number[] = [];

  constructor(private held: readonly number[]) {}

  get isEmpty(): boolean {
    return this.frames.length === 0;
  }

  /** Takes the value of a frame later than any so far. The last value holds until the frame before it. */
  set(frame: number, value: readonly number[]): void {
    if (this.isEmpty) this.push(0, frame === 0 ? value : this.held);
    if (value.every((part, index) => part === this.held[index])) return;
    if (this.frames[this.frames.length - 1] + 1 < frame) this.push(frame - 1, this.held);
    this.push(frame, value);
  }

  finish(): Track {
    const isInFrames = !this.isEmpty;
    if (!isInFrames) this.push(0, this.held);
    const values = new Float32Array(this.values);
    if (this.held.length === 4) align(values);
    return { frames: new Uint32Array(this.frames), values, isInFrames };
  }

  private push(frame: number, value: readonly number[]): void {
    this.frames.push(frame);
    for (const part of value) this.values.push(part);
    this.held = value;
  }
}

/** Blender blends a quaternion's components, and would spin an object round wherever a log flips the sign. */
function align(q: Float32Array): void {
  for (let at = 0; at < q.length; at += 4) {
    let dot = 0;
    for (let part = at; at > 0 && part < at + 4; part++) dot += q[part] * q[part - 4];
    const length = Math.hypot(q[at], q[at + 1], q[at + 2], q[at + 3]) * (dot < 0 ? -1 : 1);
    for (let part = at; part < at + 4; part++) q[part] /= length;
  }
}

/** The place of the last item that is not above a value, in a rising list; 0 if all are. */
export function lastUpTo(list: ArrayLike<number>, value: number): number {
  let [low, high] = [0, list.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (list[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
