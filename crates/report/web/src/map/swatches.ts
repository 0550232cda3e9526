// The colours that stand for a layer in a legend. They are those that it has on the map, where it is painted over the
// floor and may lie under a layer of colours.

import { colorOfCell } from "../swarm/livery";
import type { Layer, Picture } from "../swarm/unpack";
import { opacityOf, type Shown, type Tones } from "./ground";
import { hexOf, mixed, pixelOf } from "./pixels";

const MOST_COLORS = 4;
/** How many of a picture's filled cells are looked at. */
const SAMPLES = 256;
/** A colour that less than this share of a layer's cells have does not stand for the layer. */
const RARE = 0.1;

/** The commonest colours of a layer at its strongest, among the layers that are `shown`. */
export function swatchOf(layer: Layer, shown: Shown[], { floor, isLight }: Tones): string[] {
  const coat = (under: number, over: Layer, byte = 255): number =>
    mixed(under, pixelOf(colorOfCell(over, byte, isLight)), opacityOf(over, byte, over.peak));
  const own = shown.find((it) => it.layer === layer) ?? { layer, picture: layer.pictures[0] };
  const isColours = layer.holds === "colours";
  // Colours take a tone from the wall or heap that they mark, and hide its own colour.
  const stack = isColours
    ? [...shown.filter((it) => it.layer.holds === "walls" || it.layer.holds === "amounts"), own]
    : [own, ...shown.filter((it) => it.layer.holds === "colours")];

  const [places, counts] = [filledPlaces(own), new Map<number, number>()];
  for (const place of places) {
    const pixel = stack.reduce((under, it) => {
      const byte = byteAt(it, place);
      return byte === 0 ? under : coat(under, it.layer, it.layer.holds === "colours" ? byte : 255);
    }, pixelOf(floor));
    counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  }
  const common = [...counts]
    .sort((a, b) => b[1] - a[1])
    .filter(([, count], rank) => rank === 0 || count >= RARE * places.length)
    .slice(0, MOST_COLORS);
  const pixels = common.length > 0 ? common.map(([pixel]) => pixel) : [coat(pixelOf(floor), layer)];
  // In an order that holds while the counts change.
  return pixels.map(hexOf).sort();
}

/** In metres along the map's X and Y. */
type Place = [x: number, y: number];

function byteAt({ layer: { cell, columns }, picture }: Shown, [x, y]: Place): number {
  return picture.values[Math.floor(y / cell) * columns + Math.floor(x / cell)];
}

const sampled = new WeakMap<Picture, Place[]>();

/** The corners of some of the cells that have anything in them, evenly chosen. */
function filledPlaces({ layer: { cell, columns }, picture }: Shown): Place[] {
  let places = sampled.get(picture);
  if (!places) {
    const { values } = picture;
    let [filled, seen] = [0, 0];
    for (let at = 0; at < values.length; at++) if (values[at] > 0) filled++;
    const stride = Math.ceil(filled / SAMPLES);
    sampled.set(picture, (places = []));
    for (let at = 0; at < values.length; at++) {
      if (values[at] > 0 && seen++ % stride === 0)
        places.push([(at % columns) * cell, Math.floor(at / columns) * cell]);
    }
  }
  return places;
}
