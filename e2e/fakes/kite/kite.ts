import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Books, type Call, changeBooks, readBooks, type Twist } from "./books.js";

type Command =
  | "session execute"
  | "session execute --help"
  | "session create"
  | "session status"
  | "session list"
  | "session updates"
  | "activity"
  | "status"
  | "service search";

const READY: Books = {
  version: "6.13.2",
  hasAmountFlag: true,
  signedIn: true,
  registered: true,
  sandbox: false,
  allowance: { state: "active", amount: "100000.00" },
  balance: "100000.00",
  prices: {},
  catalog: [],
  activityLags: false,
  otherActivity: [],
  charges: [],
  requests: [],
  sessions: [],
  twists: [],
  paused: [],
};

/** A Kite account in a temporary folder, for the fake `kpass` and `ksearch`. Run them with `home` as cwd or HOME. */
export function fakeKite(setup: Partial<Books> = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "kite-")));
  const folder = join(home, ".kite-passport");
  mkdirSync(folder);
  writeFileSync(join(folder, "books.json"), JSON.stringify({ ...READY, ...setup }));
  writeFileSync(join(folder, "calls.jsonl"), "");
  const change = <Result>(edit: (books: Books) => Result) => changeBooks(folder, edit);

  return {
    home,
    kpassBin: join(import.meta.dirname, "kpass.js"),
    ksearchBin: join(import.meta.dirname, "ksearch.js"),
    env: { HOME: home, PATH: dirname(process.execPath) },
    books: () => readBooks(folder),
    change,
    set: (fields: Partial<Books>) => change((books) => void Object.assign(books, fields)),
    charges: (url?: string) => readBooks(folder).charges.filter((charge) => url === undefined || charge.url === url),

    calls: (command?: Command) =>
      readFileSync(join(folder, "calls.jsonl"), "utf8")
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line) as Call)
        .filter((call) => command === undefined || call.command === command),

    /** Changes how the next call of a command goes. */
    next: (command: Command, twist: Twist) => change((books) => void books.twists.push({ command, ...twist })),
    /** Lets every paused call go on. */
    release: () => change((books) => void (books.paused = [])),

    /** Plays the owner at the passkey prompt. `mention` is a request's id, or text of its summary such as a payment id. */
    answer: (mention: string, state: "approved" | "rejected" | "expired") =>
      change((books) => {
        const request = books.requests.findLast(
          ({ id, delegation }) => id === mention || delegation.task.summary.includes(mention),
        );
        if (!request) throw new Error(`Kite was not asked to approve ${mention}`);
        request.state = state;
        const { sessionId, delegation } = request;
        if (state === "approved") books.sessions.push({ id: sessionId, status: "active", delegation });
        return sessionId;
      }),

    close: () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }),
  };
}
