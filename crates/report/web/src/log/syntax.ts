// Finds the JSON in a file, and says in which frame and object it breaks.

import { type JSONPath, printParseErrorCode, visit } from "jsonc-parser";

import { Fault, quoted } from "./fault";

export function parse(text: string, warnings: string[]): Record<string, unknown> {
  if (!/\S/.test(text)) throw new Fault("is empty");
  // Loggers print to stdout, where the simulator may have had its say before and after.
  const start = /^\s*\{/.test(text) ? 0 : text.search(/^[ \t]*\{/m);
  if (start < 0) throw new Fault("is not a replay: it holds no JSON object");
  const skipped = text.slice(0, start).split(/\r\n?|\n/).length - 1;
  if (skipped > 0) warnings.push(`the text before line ${skipped + 1} is ignored; Review would refuse it`);
  const json = text.slice(start);
  try {
    return JSON.parse(json) as Record<string, unknown>;
  } catch (error) {
    const file = withoutAfterword(json);
    if (file) {
      warnings.push("the text after the log is ignored; Review would refuse it");
      return file;
    }
    explain(json, skipped);
    throw error;
  }
}

function withoutAfterword(json: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(json.slice(0, json.lastIndexOf("}") + 1)) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

/** Reads the text again, slowly, and throws at its first fault. Browsers do not agree on where that is. */
function explain(json: string, skipped: number): void {
  const path: JSONPath = [];
  const advance = (): void => {
    const last = path.at(-1);
    if (typeof last === "number") path[path.length - 1] = last + 1;
  };
  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: () => void path.push(""),
    onArrayBegin: () => void path.push(0),
    onObjectProperty: (key) => (path[path.length - 1] = key),
    onSeparator: advance,
    onObjectEnd: () => path.pop(),
    onArrayEnd: () => path.pop(),
    onError: (code, offset, length, line) => {
      const words = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      let reason = `this is not JSON: ${words.toLowerCase()}`;
      if (/^-?(nan|inf)/i.test(json.slice(offset, offset + 4))) {
        reason = "JSON has no NaN or infinity; the simulation may have diverged";
      } else if (path.length > 0 && !/[\]}]/.test(json.slice(offset, offset + length + 1000))) {
        reason = offset + length + 1000 < json.length ? reason : "the file is cut short";
      }
      throw new Fault(`line ${skipped + line + 1}: ${place(path)}${reason}`);
    },
  };
  visit(json, visitor, { disallowComments: true });
}

function place(path: JSONPath): string {
  const [list, index, name] = [path.at(0), path.at(1), path.at(2)];
  if (typeof index !== "number") return "";
  if (list === "objects") return `objects[${index}]: `;
  if (list !== "frames") return "";
  return name ? `frame ${index}, object ${quoted(name)}: ` : `frame ${index}: `;
}
