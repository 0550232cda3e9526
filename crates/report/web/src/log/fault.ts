/** Something wrong with what the user gave, worded for the user. */
export class Fault extends Error {}

/** A piece of a log, short enough for a message. */
export function quoted(value: unknown): string {
  const text = value === undefined ? "nothing" : JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}

export function expected(what: string, found: unknown): string {
  return `expected ${what}, not ${quoted(found)}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
