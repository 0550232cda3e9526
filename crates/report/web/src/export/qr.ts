import { encode } from "uqr";

/** A QR code: the outline of its dark squares, and its side in squares with the margin that scanners need. */
export function qrCode(text: string): { path: string; side: number } | undefined {
  // Longer ones fit up to a point, but no camera reads them off a page.
  if (text.length > 1200) return undefined;
  const { data, size } = encode(text, { ecc: "M", border: 4 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return { path: squares.join(""), side: size };
}
