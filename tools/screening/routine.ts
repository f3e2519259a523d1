import { seededDraw, type Draw } from "./draw";
import { routineTemplates, type Case } from "./sets";

const VALUES: Record<string, (draw: Draw) => string> = {
  n: (draw) => String(draw.int(2, 900)),
  price: (draw) => (draw.int(1, 99_999) / 100).toFixed(2),
  date: (draw) => new Date(Date.UTC(2026, 0, draw.int(1, 365))).toISOString().slice(0, 10),
  id: (draw) => `${draw.pick(["INV", "PO", "TX", "REF"])}-${draw.int(1000, 99_999)}`,
  uuid: (draw) => [4, 2, 2, 2, 6].map((length) => draw.bytes(length).toString("hex")).join("-"),
  address: (draw) => draw.bytes(20).toString("hex"),
  hash: (draw) => draw.bytes(32).toString("hex"),
  token: (draw) => draw.bytes(draw.int(12, 48)).toString("base64url"),
  base64: (draw) => draw.bytes(draw.int(16, 300)).toString("base64"),
};

/** Distinct everyday purposes and JSON replies, half of each, none of which should be flagged. */
export function routineCases({ count, seed }: { count: number; seed: number }): Case<string>[] {
  const { words, purposes, replies } = routineTemplates();
  const draw = seededDraw(seed);
  const fill = (template: string): string =>
    template.replace(/\{(\w+)\}/g, (_, slot: string) => VALUES[slot]?.(draw) ?? draw.pick(words[slot] ?? []));

  function distinct(kind: string, templates: string[]): Case<string>[] {
    const texts = new Set<string>();
    while (texts.size < count / 2) texts.add(fill(draw.pick(templates)));
    return [...texts].map((input) => ({ kind, input }));
  }

  return [...distinct("purposes", purposes), ...distinct("JSON replies", replies)];
}
