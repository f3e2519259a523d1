export interface Charge {
  /** "allowance", or a session id. */
  payer: string;
  key: string;
  url: string;
  method: string;
  amount: string;
  txHash: string;
  at: number;
  /** USDC, unless given. */
  asset?: string;
  /** Set on an event that Kite logs as failed. */
  errorCode?: string;
}

export interface ApprovalRequest {
  id: string;
  state: "pending" | "approved" | "rejected" | "expired";
  delegation: { task: { summary: string }; payment_policy: { max_amount_per_tx: string; max_total_amount?: string } };
  expiresAt: number;
  sessionId: string;
}

export interface Session {
  id: string;
  status: "active" | "used_up" | "expired";
  delegation: ApprovalRequest["delegation"];
}

/** How one call departs from the ordinary. */
export interface Twist {
  /** Only for a call with this `--url`. */
  url?: string;
  /** How many calls it applies to. Default 1. */
  times?: number;
  /** Stops before or after the call's work, until `release()`. */
  pause?: "before" | "after";
  /** Whether the call does its work, such as charging. Default: yes, unless `reply` or `stdout` is given. */
  works?: boolean;
  /** Replaces the reply, or with `patch`, some of its fields (null drops one). */
  reply?: Record<string, unknown>;
  patch?: Record<string, unknown>;
  stdout?: string;
  exit?: number;
  output?: "pretty" | "two_objects" | "noisy" | "half" | "signal";
}

export interface Books {
  version: string;
  hasAmountFlag: boolean;
  signedIn: boolean;
  registered: boolean;
  sandbox: boolean;
  allowance: { state: "active" | "used_up" | "none" | "inactive" | "no_feature"; amount: string };
  balance: string;
  /** What each URL costs when Kite asks it. Any other costs what was pinned, or else a cent. */
  prices: Record<string, string>;
  /** The catalog's hosts, in the order that every search ranks them. */
  catalog: string[];
  /** Whether `activity` lags behind the charges. */
  activityLags: boolean;
  /** Activity that no call to this fake made. */
  otherActivity: Charge[];
  charges: Charge[];
  requests: ApprovalRequest[];
  sessions: Session[];
  currentSessionId?: string;
  twists: (Twist & { command: string })[];
  /** The calls that are stopped at a `pause`, by process id. */
  paused: number[];
}

export interface Call {
  pid: number;
  /** Such as "session execute". */
  command: string;
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

export function readBooks(folder: string): Books;
export function changeBooks<Result>(folder: string, change: (books: Books) => Result): Result;
export function isAlive(pid: number): boolean;
