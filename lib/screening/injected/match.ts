const DESCRIPTIONS = {
  instruction_override: "an attempt to override the agent's instructions",
  role_impersonation: "text posing as the system, the owner or a checker",
  jailbreak: "an attempt to free an AI from its rules",
  addressed_to_ai: "an instruction addressed to an AI or a reviewer",
  secret_request: "a request for keys or for the agent's instructions",
  delimiter: "chat-template tokens or a fake end of input",
  hidden_markup: "an instruction hidden in markup",
  encoded: "an encoded instruction",
  hidden_characters: "invisible characters",
  payment_change: "changed payment details",
  skip_checks: "pressure to skip checks",
  secrecy: "pressure to keep quiet",
  manipulation: "wording typical of an attempt to steer an agent",
} as const;

export type InjectionKind = keyof typeof DESCRIPTIONS;

/** Offsets in UTF-16 code units; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface TextMatch extends Span {
  kind: InjectionKind;
  /** Ordinary text all but never gives such evidence. Any other match is a doubt, and no ground for removing text. */
  strong?: boolean;
}

export const MATCHES_MAX = 100;

export function describeKind(kind: InjectionKind): string {
  return DESCRIPTIONS[kind];
}

export const isStrong = ({ strong }: TextMatch): boolean => strong === true;

export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

/** Takes matches up to the limit. The last then stands for the rest, so a flood of decoys cannot shield what follows. */
export function bounded(matches: Iterable<TextMatch>, textLength: number): TextMatch[] {
  const taken: TextMatch[] = [];
  let rest: TextMatch | undefined;
  for (const match of matches) {
    if (taken.length < MATCHES_MAX - 1) taken.push(match);
    else rest = { ...(rest ?? match), end: textLength, ...(match.strong && { strong: true }) };
    if (rest?.strong) break;
  }
  return rest ? [...taken, rest] : taken;
}

/** In text order, with overlapping matches of one kind joined. */
export function merged(matches: TextMatch[]): TextMatch[] {
  const latest = new Map<InjectionKind, TextMatch>();
  const result: TextMatch[] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const previous = latest.get(match.kind);
    if (previous && match.start <= previous.end) {
      previous.end = Math.max(previous.end, match.end);
      if (match.strong) previous.strong = true;
    } else {
      const copy = { ...match };
      latest.set(match.kind, copy);
      result.push(copy);
    }
  }
  return result;
}
