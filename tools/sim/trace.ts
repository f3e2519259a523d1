import { createHash } from "node:crypto";

const LINES_KEPT = 40;

/** What happened in a run, with nothing random in it: payments go by their order of arrival, never by id. */
export class Trace {
  readonly reached = new Map<string, number>();
  readonly lastLines: string[] = [];
  violation: string | undefined;
  private readonly hash = createHash("sha256");

  constructor(private readonly onLine?: (line: string) => void) {}

  say(line: string): void {
    this.hash.update(`${line}\n`);
    if (this.lastLines.push(line) > LINES_KEPT) this.lastLines.shift();
    this.onLine?.(line);
  }

  /** Counts something for the coverage report. `name` is "group: item". */
  reach(name: string, detail = ""): void {
    this.reached.set(name, (this.reached.get(name) ?? 0) + 1);
    this.say(`  ${name} ${detail}`);
  }

  /** Recorded and not thrown, because the code under test catches what its ports throw. */
  require(holds: boolean, violation: string): void {
    if (!holds) this.violation ??= violation;
  }

  digest(): string {
    return this.hash.copy().digest("hex").slice(0, 16);
  }
}
