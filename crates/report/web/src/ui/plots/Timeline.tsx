import type { ComponentChildren, VNode } from "preact";

import type { Clock } from "../../state/clock";

/** The width of a timeline's drawing, from the first moment to the last. It is stretched to fit. */
export const SPAN = 1000;

/** A drawing over time, with the playhead on it. Pressing or dragging seeks. */
export function Timeline({
  clock,
  height,
  children,
}: {
  clock: Clock;
  height: number;
  children: ComponentChildren;
}): VNode {
  const seek = (area: HTMLElement, { clientX, pointerId }: PointerEvent): void => {
    const { left, width } = area.getBoundingClientRect();
    area.setPointerCapture(pointerId);
    clock.isPlaying.value = false;
    clock.seek(((clientX - left) / width) * clock.duration.value);
  };
  return (
    <div
      class="timeline"
      onPointerDown={(event) => seek(event.currentTarget, event)}
      onPointerMove={(event) =>
        event.currentTarget.hasPointerCapture(event.pointerId) && seek(event.currentTarget, event)
      }
    >
      <svg viewBox={`0 0 ${SPAN} ${height}`} preserveAspectRatio="none" aria-hidden="true">
        {children}
      </svg>
      <Playhead clock={clock} />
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
