// Finds the keys of a log that would be read if their letter case were right.

import { isRecord } from "./fault";
import { declared, head } from "./format";

/** The parts of a Valibot schema that lead to other schemas. */
interface Schema {
  type: string;
  entries?: Record<string, Schema>;
  item?: Schema;
  wrapped?: Schema;
}

export function warnOfCapitals(file: Record<string, unknown>, warnings: string[]): void {
  const slips = new Map<string, string>();
  search(file, head, slips);
  search(file.objects, { type: "array", item: declared }, slips);
  const named = [...slips].map(([slip, key]) => `"${slip}" (write "${key}")`).sort();
  if (slips.size > 0)
    warnings.push(`keys in another letter case are ignored: ${named.slice(0, 3).join(", ")}`);
}

function search(value: unknown, { entries, item, wrapped }: Schema, slips: Map<string, string>): void {
  if (wrapped) search(value, wrapped, slips);
  if (item && Array.isArray(value)) value.filter(isRecord).forEach((it) => search(it, item, slips));
  if (!entries || !isRecord(value)) return;
  for (const [known, schema] of Object.entries(entries)) {
    const key =
      known in value ? known : Object.keys(value).find((it) => it.toLowerCase() === known.toLowerCase());
    if (key === known) search(value[key], schema, slips);
    else if (key) slips.set(key, known);
  }
}
