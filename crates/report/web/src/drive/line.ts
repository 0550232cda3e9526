// Requests to the command that holds this tab's trial: `rabbitstew drive`, or `rabbitstew watch`.

/** How long an answer is waited for, in milliseconds. */
const PATIENCE = 30_000;

export class Line {
  /** Each tab has a trial of its own. The address is relative, so it has the page's token. */
  private readonly folder = `tabs/${crypto.randomUUID()}`;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly command: string) {
    // A page that is kept for the Back button may go on.
    addEventListener(
      "pagehide",
      ({ persisted }) => persisted || navigator.sendBeacon(`${this.folder}/close`),
    );
  }

  /**
   * Rejects with words for the user. Requests go one at a time, or a step of the old trial could arrive after the
   * start of the new.
   */
  ask(action: string, body?: string): Promise<string> {
    const answer = this.last.then(() => this.post(action, body));
    this.last = answer.catch(() => undefined);
    return answer;
  }

  private async post(action: string, body?: string): Promise<string> {
    const lost = (): never => {
      throw new Error(
        `\`rabbitstew ${this.command}\` no longer answers. Run it again, and open the address that it prints.`,
      );
    };
    const options = { method: "POST", body, signal: AbortSignal.timeout(PATIENCE) };
    const response = await fetch(`${this.folder}/${action}`, options).catch(lost);
    const text = await response.text().catch(lost);
    if (!response.ok) throw new Error(text.slice(0, 1000) || `${response.status} ${response.statusText}`);
    return text;
  }
}
