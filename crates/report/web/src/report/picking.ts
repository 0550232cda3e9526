// The mouse and the keyboard on the points of a figure that are robots. An archive has hundreds, so together
// they are one stop for Tab, and the arrows move among them.

import { element } from "./drawing";

/** A point, in terms that outlast its drawing. */
export interface Pick {
  /** Empty if the study has kept none. */
  replay: string;
  /** Its values, in words. */
  name: string;
}

/** How far the ring stands off the chosen point, in pixels. */
const GAP = 1.5;

export class Picker {
  private readonly points: SVGGraphicsElement[];
  /** Only the page's style gives it a stroke, so it does not show in a saved figure. */
  private readonly ring = element("rect", { class: "ring", fill: "none" });

  constructor(svg: SVGSVGElement, onPick: (pick: Pick) => void) {
    this.points = [...svg.querySelectorAll<SVGGraphicsElement>("[data-replay]")];
    this.makeStop(this.points.at(0));
    svg.append(this.ring);
    for (const point of this.points) {
      point.addEventListener("click", () => onPick(pickOf(point)));
      point.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        const [next, isPicked] = [this.neighbour(point, event.key), ["Enter", " "].includes(event.key)];
        if (next || isPicked) event.preventDefault();
        if (next) this.focus(next);
        if (isPicked) onPick(pickOf(point));
      });
    }
  }

  /** The point that has the keyboard, if one has. */
  get focused(): Pick | undefined {
    const point = this.points.find((it) => it === document.activeElement);
    return point && pickOf(point);
  }

  /** Gives the keyboard back to a point of an earlier drawing, or to the first if that has gone. */
  refocus(pick: Pick): void {
    this.focus(this.find(pick) ?? this.points.at(0), { preventScroll: true });
  }

  mark(pick: Pick | undefined): void {
    const chosen = pick && this.find(pick);
    for (const point of this.points) point.setAttribute("aria-pressed", String(point === chosen));
    this.ring.setAttribute("display", chosen ? "inline" : "none");
    if (!chosen) return;
    this.makeStop(chosen);
    const box = chosen.getBBox();
    const gap = chosen.tagName === "circle" ? 2 * GAP : GAP;
    const [width, height] = [box.width + 2 * gap, box.height + 2 * gap];
    const place = {
      x: box.x - gap,
      y: box.y - gap,
      width,
      height,
      rx: chosen.tagName === "circle" ? width : 1,
    };
    for (const [key, value] of Object.entries(place)) this.ring.setAttribute(key, String(value));
  }

  private find({ replay, name }: Pick): SVGGraphicsElement | undefined {
    return this.points.find((it) => pickOf(it).replay === replay && pickOf(it).name === name);
  }

  private focus(point: SVGGraphicsElement | undefined, options?: FocusOptions): void {
    this.makeStop(point);
    point?.focus(options);
  }

  private makeStop(stop: SVGGraphicsElement | undefined): void {
    for (const point of this.points) point.tabIndex = point === stop ? 0 : -1;
  }

  /** Left and right go through them all in order. Up and down go to the nearest that way. */
  private neighbour(point: SVGGraphicsElement, key: string): SVGGraphicsElement | undefined {
    const { points } = this;
    const [index, last] = [points.indexOf(point), points.length - 1];
    const places: Partial<Record<string, number>> = {
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: last,
    };
    const place = places[key];
    if (place !== undefined) return points[Math.min(Math.max(place, 0), last)];
    if (key !== "ArrowUp" && key !== "ArrowDown") return undefined;
    const [from, way] = [point.getBBox(), key === "ArrowUp" ? -1 : 1];
    const ahead = points.flatMap((other) => {
      const { x, y } = other.getBBox();
      return way * (y - from.y) > 0.01 ? [{ other, distance: Math.hypot(x - from.x, y - from.y) }] : [];
    });
    return ahead.sort((a, b) => a.distance - b.distance).at(0)?.other ?? point;
  }
}

function pickOf(point: Element): Pick {
  return { replay: point.getAttribute("data-replay") ?? "", name: point.getAttribute("aria-label") ?? "" };
}
