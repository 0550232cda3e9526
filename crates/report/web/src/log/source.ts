// Where logs come from: the page itself, an address, or the user's own files.

import { pageContents, unpacked } from "../contents";
import { Fault, quoted } from "./fault";
import { LARGEST_FILE, TOO_LARGE } from "./reader";

/** A log that can be opened. Until it is, it takes no memory to speak of. */
export interface Source {
  /** For the list and for links. */
  name: string;
  /** Whether a link to this page can open it. */
  isLinkable: boolean;
  log(): Promise<Blob>;
  /** A file that the log names. */
  beside(address: string): Promise<Blob>;
}

/** What `viewer.rs` puts into the page. */
interface Contents {
  replays: ({ name: string } & ({ url: string } | { gzip: string }))[];
  shown: string[];
  report: boolean;
}

/** The logs that the page came with or that `?log=` names, and those of them to open with. */
export function givenSources(): { sources: Source[]; shown: string[]; hasReport: boolean } {
  const contents = pageContents() as Contents;
  const own = contents.replays.map((it) =>
    "url" in it ? atAddress(it.name, it.url) : embedded(it.name, it.gzip),
  );
  // Review's links are not escaped, so a plus in one is a plus.
  const asked = [...new Set(new URLSearchParams(location.search.replaceAll("+", "%2B")).getAll("log"))];
  const linked = asked.filter(Boolean).map((name) => atAddress(name, name.replace(/^gh:\/*/, GITHUB)));
  const usual = contents.shown.length > 0 ? contents.shown : own.slice(0, 1).map((it) => it.name);
  return {
    hasReport: contents.report,
    sources: [...linked, ...own],
    shown: linked.length > 0 ? linked.map((it) => it.name) : usual,
  };
}

/** Review's `gh:user/repository/branch/path` is a file there. */
const GITHUB = "https://raw.githubusercontent.com/";

function atAddress(name: string, address: string): Source {
  return {
    name,
    isLinkable: true,
    log: () => download(address),
    beside: (other) => download(new URL(other, new URL(address, document.baseURI)).href),
  };
}

function embedded(name: string, gzip: string): Source {
  return {
    name,
    isLinkable: true,
    log: () => unpacked(gzip),
    beside: () => Promise.reject(new Fault("is not in this page")),
  };
}

export const MISSING = "is missing; drop it on the page too";

/** A file that the user chose or dropped. Its meshes are found by name among the `others`. */
export function chosen(file: File, name: string, others: ReadonlyMap<string, File>): Source {
  const addresses = new Map<File, string>();
  return {
    name,
    isLinkable: false,
    // A copy, so that edits can be saved though the file has since been written again.
    log: async () => {
      if (file.size > LARGEST_FILE) throw new Fault(TOO_LARGE);
      const bytes = await file.arrayBuffer().catch(() => {
        throw new Fault("has changed since it was chosen, or is a folder; choose the file again");
      });
      return new Blob([bytes]);
    },
    beside: async (address) => {
      if (/^https?:/i.test(address)) return download(address);
      const last = address.split(/[?#]/)[0].split("/").at(-1) ?? "";
      const found = others.get(last) ?? others.get(new URLSearchParams(`n=${last}`).get("n") ?? "");
      if (!found) throw new Fault(MISSING);
      if (found.size > LARGEST_FILE) throw new Fault(TOO_LARGE);
      const namesake = addresses.get(found) ?? address;
      if (namesake !== address) {
        throw new Fault(
          `has the name of ${quoted(namesake)}, and a page is not told folders; use \`rabbitstew view\``,
        );
      }
      addresses.set(found, address);
      return found;
    },
  };
}

/** The reason that `rabbitstew view` gives for a broken log, which names the file itself. */
export class Refusal extends Fault {}

export async function download(address: string): Promise<Blob> {
  const response = await fetch(address).catch(() => {
    if (address.startsWith("replay?")) throw new Fault("could not be fetched: `rabbitstew view` has ended");
    const isLocal = location.protocol === "file:" && !/^https?:/i.test(address);
    const why = isLocal
      ? "a page on disk may not read other files"
      : "its host must be up and allow other sites (CORS)";
    throw new Fault(`could not be fetched: ${why}`);
  });
  if (response.status === 422) throw new Refusal((await response.text()).slice(0, 1000));
  if (!response.ok) throw new Fault(`could not be fetched: ${response.status} ${response.statusText}`);
  if (Number(response.headers.get("content-length")) > LARGEST_FILE) {
    await response.body?.cancel();
    throw new Fault(TOO_LARGE);
  }
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > LARGEST_FILE) stream.error();
      else stream.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(meter)).blob().catch(() => {
    throw new Fault(size > LARGEST_FILE ? TOO_LARGE : "could not be fetched: the connection broke");
  });
}
