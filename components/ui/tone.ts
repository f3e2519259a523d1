/** `good` is for what is confirmed, `warn` for what is uncertain, `accent` for what waits on the owner. */
export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
};

export const TONE_TINT: Record<Tone, string> = {
  neutral: "bg-sunken",
  accent: "bg-accent-soft",
  good: "bg-good-soft",
  warn: "bg-warn-soft",
  bad: "bg-bad-soft",
};

/** A tone's text on its own tint. */
export function tinted(tone: Tone = "neutral"): string {
  return `${TONE_TINT[tone]} ${TONE_TEXT[tone]}`;
}
