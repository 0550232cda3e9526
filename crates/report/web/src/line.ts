// Requests to a command that holds a trial for this page.

/** How long an answer is waited for, in milliseconds. */
const PATIENCE = 30_000;

export class Line {
  private readonly token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  private last: Promise<unknown> = Promise.resolve();

  /** The routes of `rabbitstew COMMAND` lie in the `folder`. */
  constructor(
    private readonly command: string,
    private readonly folder = command,
  ) {}

  /**
   * Rejects with words for the user. Requests go one at a time, or a step of the old trial could arrive after the
   * start of the new.
   */
  ask(route: string, body?: string): Promise<string> {
    const answer = this.last.then(() => this.post(route, body));
    this.last = answer.catch(() => undefined);
    return answer;
  }

  private async post(route: string, body?: string): Promise<string> {
    const command = `\`rabbitstew ${this.command}\``;
    const lost = (): never => {
      throw new Error(`${command} no longer answers. Run it again, and open the address that it prints.`);
    };
    const response = await fetch(`${this.folder}/${route}`, {
      method: "POST",
      body,
      headers: { authorization: `Bearer ${encodeURIComponent(this.token)}` },
      signal: AbortSignal.timeout(PATIENCE),
    }).catch(lost);
    const text = await response.text().catch(lost);
    if (response.status === 403)
      throw new Error(`To ${this.command}, open the whole address that ${command} printed, with its token.`);
    if (!response.ok) throw new Error(text.slice(0, 1000) || `${response.status} ${response.statusText}`);
    return text;
  }
}
