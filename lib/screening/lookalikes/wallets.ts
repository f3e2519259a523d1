import { distance } from "fastest-levenshtein";
import { addTo, type Resemblance } from "./resemblance";

/** Six hex digits agree by chance once in 17 million pairs. */
const SHARED_MIN = 6;
const END_MIN = 2;
const ALTERED_MAX = 4;

const bodyOf = (address: string): string => address.replace(/^0x/, "").toLowerCase();

/** Both ends together find a poisoned address; one long end finds a copy that was altered at the other. */
const keysOf = (body: string): string[] => [
  `${body.slice(0, END_MIN)}…${body.slice(-END_MIN)}`,
  `${body.slice(0, 16)}…`,
  `…${body.slice(-16)}`,
];

function compare(body: string, known: string): string | undefined {
  const other = bodyOf(known);
  if (body === other) return "only the case of its letters differs";
  let [first, last] = [0, 0];
  while (body[first] === other[first]) first++;
  while (body.at(-1 - last) === other.at(-1 - last)) last++;
  if (Math.min(first, last) >= END_MIN && first + last >= SHARED_MIN) {
    return `the first ${first} and last ${last} characters match, and the middle does not`;
  }
  return distance(body, other) <= ALTERED_MAX ? "only a few characters differ" : undefined;
}

export class WalletIndex {
  private readonly byEnds = new Map<string, string[]>();

  add(address: string): void {
    for (const key of keysOf(bodyOf(address))) addTo(this.byEnds, key, address);
  }

  find(address: string): Resemblance | undefined {
    const body = bodyOf(address);
    for (const known of keysOf(body).flatMap((key) => this.byEnds.get(key) ?? [])) {
      const detail = compare(body, known);
      if (detail) return { resembles: known, kind: "wallet", detail };
    }
    return undefined;
  }
}
