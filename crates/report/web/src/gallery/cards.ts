// The gallery that `rabbitstew view` offers when it is given no path. `viewer.rs` explains the keys.

import { pageContents } from "../contents";

export interface Gallery {
  runs: number;
  cards: Card[];
}

export interface Card {
  name: string;
  group: string;
  task: string;
  result: string;
  command: string;
  replicate: number;
  runs: number;
  light: string;
  dark: string;
}

export function givenGallery(): Gallery | undefined {
  return (pageContents() as { gallery?: Gallery }).gallery;
}

/** The address of the cards, from the player. */
export const CARDS = "./";

/** The player has an address of its own, so that the browser's history leads to and from the cards. */
export function linkToPlayer({ name }: Card): string {
  return `player#${new URLSearchParams({ show: name }).toString()}`;
}

/** Whether the present address is that of the cards, and asks for no replay. */
export function isAtCards(): boolean {
  const asks = (part: string, key: string): boolean => new URLSearchParams(part.slice(1)).has(key);
  return location.pathname.endsWith("/") && !asks(location.search, "log") && !asks(location.hash, "show");
}
