// Fits labels into a figure. They are the user's own words, and are never cut.

export const FONT_SIZE = 11;
/** From one line to the next. */
export const LEADING = 13;
/** A saved figure may be shown in a wider font. */
const SLACK = 1.06;

const pen = document.createElement("canvas").getContext("2d");
if (pen) pen.font = `${FONT_SIZE}px system-ui, sans-serif`;

/** Of the longest line, in pixels. */
export function widthOf(...lines: string[]): number {
  return SLACK * Math.max(0, ...lines.map((line) => pen?.measureText(line).width ?? 0));
}

/** Where a line may end, from the best place to the worst: after a comma, after a word, anywhere. */
const BREAKS = [/(?<=,)|(?<= )(?=\()/u, /(?<=[ ._/-])/u, /(?:)/u];

/** A text in lines of at most some width. */
export function wrapped(text: string, width: number): string[] {
  const pieces = (part: string, level: number): string[] =>
    widthOf(part.trim()) <= width || level === BREAKS.length
      ? [part]
      : part.split(BREAKS[level]).flatMap((piece) => pieces(piece, level + 1));
  const lines = [""];
  for (const piece of pieces(text.replace(/\s+/g, " "), 0)) {
    const line = lines[lines.length - 1];
    if (line === "" || widthOf((line + piece).trim()) <= width) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trim());
}
