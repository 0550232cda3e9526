// Which way trails point, once their cells are large enough to hold a mark.

import type { Shown } from "./ground";
import { acrossOf, downOf, metresAt, type Sheet } from "./sheet";

/** In the pixels of a page. */
const SMALLEST_CELL = 11;
const DIRECTIONS = 32;

export function drawDirections(
  context: CanvasRenderingContext2D,
  sheet: Sheet,
  shown: Shown[],
  ink: string,
): void {
  for (const { layer, picture } of shown) {
    const side = layer.cell * sheet.scale;
    if (layer.holds !== "trails" || side < SMALLEST_CELL) continue;
    const [columns, rows] = [sheet.width, sheet.height].map((length, axis) => {
      const places = Array.from({ length: length / 5 + 1 }, (_, it) => metresAt(sheet, axis, 5 * it));
      return new Set(places.filter((it) => it >= 0).map((it) => Math.floor(it / layer.cell)));
    });
    const longest = Math.min(0.28 * side, 10);
    [context.strokeStyle, context.lineWidth] = [`${ink}70`, 1];
    for (const row of rows) {
      // A long path is slower to draw than its pieces are.
      context.beginPath();
      for (const column of columns) {
        const code = picture.directions[row * layer.columns + column];
        // The marks of a trail's faint edges are shorter, down to nothing.
        const arm = longest * Math.sqrt(picture.values[row * layer.columns + column] / 255);
        if (!code || arm < 1) continue;
        const angle = (2 * Math.PI * (code - 1)) / DIRECTIONS;
        const [x, y] = [
          acrossOf(sheet, (column + 0.5) * layer.cell),
          downOf(sheet, (row + 0.5) * layer.cell),
        ];
        const [dx, dy] = [arm * Math.cos(angle), -arm * Math.sin(angle)];
        context.moveTo(x - dx - 0.7 * dy, y - dy + 0.7 * dx);
        context.lineTo(x + dx, y + dy);
        context.lineTo(x - dx + 0.7 * dy, y - dy - 0.7 * dx);
      }
      context.stroke();
    }
  }
}
