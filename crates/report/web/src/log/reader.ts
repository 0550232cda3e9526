// Gives each job a worker of its own. A large log then never stalls the page, and all the memory that it took
// to parse goes with the worker.

import { Fault } from "./fault";
import type { Log } from "./read";
import type { Edits } from "./rewrite";
import type { Answer, Job } from "./worker";

/** The bundle of `worker.ts`, which `bundle.js` puts in. */
declare const READER_SOURCE: string;

/** For a log, and for each of its mesh files. The command line has the same limit. */
export const LARGEST_FILE = 256 * 2 ** 20;
export const TOO_LARGE = `is larger than the limit of ${LARGEST_FILE / 2 ** 20} MB`;

const script = URL.createObjectURL(new Blob([READER_SOURCE], { type: "text/javascript" }));

export async function readLog(file: Promise<Blob>): Promise<Log> {
  const job = file.then((source) => {
    if (source.size > LARGEST_FILE) throw new Fault(TOO_LARGE);
    return { source };
  });
  return (await delegate(job)) as Log;
}

export async function editedLog(source: Blob, edits: Edits): Promise<Blob> {
  return (await delegate({ source, edits })) as Blob;
}

/** The worker starts up while the job is still on its way. */
async function delegate(job: Job | Promise<Job>): Promise<Log | Blob> {
  const worker = new Worker(script);
  const answered = new Promise<Answer>((resolve) => {
    worker.onmessage = ({ data }: MessageEvent<Answer>) => resolve(data);
    worker.onerror = () => resolve({ fault: "could not be read: the browser did not let the reader run" });
  });
  try {
    worker.postMessage(await job);
    const answer = await answered;
    if ("fault" in answer) throw new Fault(answer.fault);
    return answer.result;
  } finally {
    worker.terminate();
  }
}
