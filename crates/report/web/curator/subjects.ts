// The studies that the gallery is made from, in the order of its cards.

/** Which moment of a trial is pictured: a share of its length, or when the champion is highest. */
export type Moment = number | "highest";

export interface Subject {
  /** The name of a built-in study. */
  study: string;
  /** What its files are named after: the kind of its world, and more where a study is shown with several tasks. */
  world: string;
  /** The changes to the study, as `--set` takes them. */
  changes?: string[];
  population: string;
  runs: number;
  /** How many champions are shown. */
  cards: number;
  moment: Moment;
  /** The keys of a link to the viewer that frame it. */
  view: string;
}

// A card is small, so these leave out the labels and come closer than the viewer does.
const MARKS = "draw=trails,spin,shades";
const CLOSE = `${MARKS}&camera=22,20,0.75`;
const AFAR = `${MARKS}&camera=22,20,1.4`;
/** A robot hides neither its rival nor its target, and all are in the picture. */
const ABOVE = `${MARKS}&camera=22,34,0.95`;
const MAP = "draw=&map=1.7,0,0";
const ROVER = "draw=&map=2.2,0,0&follow=object:rover-0&select=rover-0";

const CREATURES = { runs: 20, cards: 3, moment: 0.6, view: CLOSE };
const EVOLVED = { runs: 4, cards: 1, moment: 0.6, view: CLOSE };
/** Nothing evolves in these, so a run is quick. */
const SCRIPTED = { runs: 20, cards: 1, moment: 0.6, view: MAP };
const SOFT = { study: "soft-walker", population: "robots", runs: 2, cards: 1, moment: 0.6, view: "draw=" };
/** The study's target is for Walker. */
const SHORT = "budget={evaluations=80}";

export const SUBJECTS: readonly Subject[] = [
  { ...CREATURES, study: "walk", world: "walk", population: "walkers" },
  { ...CREATURES, study: "swim", world: "swim", population: "swimmers" },
  { ...CREATURES, study: "jump", world: "jump", population: "jumpers", moment: "highest" },
  { ...CREATURES, study: "follow", world: "follow", population: "followers", moment: 0.9, view: ABOVE },
  { ...CREATURES, study: "contest", world: "contest", population: "holistic", moment: 1, view: ABOVE },
  { ...CREATURES, study: "cube", world: "cube", population: "red", moment: 1, view: ABOVE },
  { ...EVOLVED, study: "lamp", world: "hop", population: "lamp" },
  { ...EVOLVED, study: "chain", world: "chain", population: "lamp" },
  { ...EVOLVED, study: "humanoid", world: "reach", population: "humanoid", moment: 1 },
  { ...EVOLVED, study: "box", world: "arena", population: "pushers", view: ABOVE },
  { ...EVOLVED, study: "ball", world: "push", population: "ball", view: AFAR },
  { ...SOFT, world: "evogym" },
  { ...SOFT, world: "evogym-carrier", changes: ["world.task=Carrier-v0", SHORT], moment: 0.3 },
  { ...SOFT, world: "evogym-flipper", changes: ["world.task=Flipper-v0", SHORT], moment: 0.3 },
  { ...SCRIPTED, study: "flock", world: "flock", population: "flock", moment: 1 },
  { ...SCRIPTED, study: "hunt", world: "hunt", population: "pack", view: ROVER },
  { ...SCRIPTED, study: "route", world: "route", population: "follower", view: ROVER },
  { ...EVOLVED, study: "forage-evolved", world: "forage", population: "evolved", view: MAP },
  { ...SCRIPTED, study: "energy", world: "energy", population: "balanced" },
  { ...EVOLVED, study: "ecology", world: "ecology", population: "grazers", view: MAP },
];

/** Whether its bodies evolve. The best of each such study is in the moving picture. */
export function isOfCreatures({ cards }: Subject): boolean {
  return cards === CREATURES.cards;
}
