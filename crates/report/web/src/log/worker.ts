// Reads or rewrites one log, away from the page's own thread.

import { buffersOf } from "../swarm/unpack";
import { messageOf } from "./fault";
import { type Log, read, readWhole } from "./read";
import { type Edits, rewrite } from "./rewrite";
import { parse } from "./syntax";

// Workers have it, and the types are those of a page.
declare const FileReaderSync: new () => { readAsText(blob: Blob): string };

export interface Job {
  source: Blob;
  /** With these, the answer is the edited file. Without, it is the log. */
  edits?: Edits;
}

export type Answer = { result: Log | Blob } | { fault: string };

async function work({ source, edits }: Job): Promise<void> {
  const warnings: string[] = [];
  const file = parse(new FileReaderSync().readAsText(source), warnings);
  if (edits) {
    rewrite(file, read(file, warnings), edits);
    postMessage({
      result: new Blob([JSON.stringify(file), "\n"], { type: "application/json" }),
    } satisfies Answer);
  } else {
    const log = await readWhole(file, warnings);
    postMessage({ result: log } satisfies Answer, { transfer: log.swarm ? buffersOf(log.swarm) : [] });
  }
}

onmessage = ({ data }: MessageEvent<Job>) => {
  work(data).catch((error: unknown) => postMessage({ fault: messageOf(error) } satisfies Answer));
};
