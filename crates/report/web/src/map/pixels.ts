// A colour is a number with red in its lowest byte, as an `ImageData` has it.

/** Added only as a pixel is stored: with it, a colour would be too large a number to pass about cheaply. */
export const OPAQUE = 0xff << 24;

export function pixelOf(hex: string): number {
  const value = parseInt(hex.slice(1, 7), 16);
  return ((value & 255) << 16) | (value & 0xff00) | (value >> 16);
}

export function hexOf(pixel: number): string {
  return `#${[0, 8, 16].map((shift) => ((pixel >> shift) & 255).toString(16).padStart(2, "0")).join("")}`;
}

/** The top bytes are ignored. `opacity` is a whole number from 0 to 256. Red and blue are mixed in one multiplication. */
export function mixed(under: number, over: number, opacity: number): number {
  const rest = 256 - opacity;
  const redBlue = (Math.imul(under & 0xff00ff, rest) + Math.imul(over & 0xff00ff, opacity)) >>> 8;
  const green = ((under & 0xff00) * rest + (over & 0xff00) * opacity) >> 8;
  return (redBlue & 0xff00ff) | (green & 0xff00);
}
