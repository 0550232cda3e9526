import type { ComponentChildren, VNode } from "preact";

import { squareSide } from "../../stage/surroundings";
import type { Clock } from "../../state/clock";

/** The width of a timeline's drawing, from the first moment to the last. It is stretched to fit. */
export const SPAN = 1000;

/** A drawing over time, with the playhead on it. Pressing or dragging seeks. A finger seeks only by a tap, since it swipes to scroll. */
export function Timeline({
  clock,
  height,
  children,
}: {
  clock: Clock;
  height: number;
  children: ComponentChildren;
}): VNode {
  const seek = (area: HTMLElement, { clientX }: PointerEvent): void => {
    const { left, width } = area.getBoundingClientRect();
    clock.isPlaying.value = false;
    clock.seek(((clientX - left) / width) * clock.duration.value);
  };
  const press = (area: HTMLElement, event: PointerEvent): void => {
    area.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") seek(area, event);
  };
  const drag = (area: HTMLElement, event: PointerEvent): void => {
    if (event.pointerType === "mouse" && area.hasPointerCapture(event.pointerId)) seek(area, event);
  };
  // The browser cancels a press that becomes a swipe, so that press is never released.
  const release = (area: HTMLElement, event: PointerEvent): void => {
    if (area.hasPointerCapture(event.pointerId)) seek(area, event);
  };
  return (
    <div
      class="timeline"
      onPointerDown={(event) => press(event.currentTarget, event)}
      onPointerMove={(event) => drag(event.currentTarget, event)}
      onPointerUp={(event) => release(event.currentTarget, event)}
    >
      <svg viewBox={`0 0 ${SPAN} ${height}`} preserveAspectRatio="none" aria-hidden="true">
        {children}
      </svg>
      <Playhead clock={clock} />
    </div>
  );
}

/** Round times, each under its place on a timeline. */
export function TimeAxis({ clock }: { clock: Clock }): VNode {
  const duration = clock.duration.value || 1;
  const step = squareSide(duration / 2.5);
  const times = Array.from({ length: Math.floor(duration / step + 1e-6) + 1 }, (_, index) => index * step);
  return (
    <div class="time-axis hint" role="group" aria-label="Time axis">
      {times.map((time) => (
        <span style={{ "--at": `${(100 * time) / duration}%` }}>
          {Number(time.toPrecision(3))}
          {time === 0 && " s"}
        </span>
      ))}
    </div>
  );
}

function Playhead({ clock }: { clock: Clock }): VNode {
  return (
    <div
      class="playhead"
      style={{ translate: `${(100 * clock.time.value) / (clock.duration.value || 1)}%` }}
    />
  );
}
