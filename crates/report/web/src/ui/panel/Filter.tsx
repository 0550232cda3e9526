// Keeps a long list usable.

import type { VNode } from "preact";

const MOST_LISTED = 300;

/** The first items whose text has every word of the filter, and how many more do. */
export function narrowed<T>(
  items: readonly T[],
  filter: string,
  text: (item: T) => string,
): { listed: T[]; more: number } {
  const words = filter.toLowerCase().split(" ");
  const found = items.filter((item) => words.every((word) => text(item).toLowerCase().includes(word)));
  return { listed: found.slice(0, MOST_LISTED), more: found.length - MOST_LISTED };
}

export function Filter({
  count,
  value,
  onChange,
}: {
  count: number;
  value: string;
  onChange: (value: string) => void;
}): VNode | null {
  if (count <= 20 && !value) return null;
  return (
    <input
      type="search"
      aria-label="Filter"
      placeholder="Filter"
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** For the `ref` of the item that is current, which then comes into view. */
export function reveal(item: HTMLElement | null): void {
  const list = item?.parentElement;
  if (!item || !list) return;
  // `scrollIntoView` would scroll the page around a frame too.
  const top = item.offsetTop - list.offsetTop;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + item.offsetHeight - list.clientHeight));
}

export function MoreHint({ more }: { more: number }): VNode | null {
  return more > 0 ? <p class="hint">There are {more} more. Filter to find them.</p> : null;
}
