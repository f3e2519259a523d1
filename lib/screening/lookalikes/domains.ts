import { differences } from "@/lib/screening/differences";
import type { Domain } from "./domain";
import { addTo, type LookalikeKind, type Resemblance } from "./resemblance";
import { FuzzySet } from "./trie";
import { blurred, brandOf, isFiller, isGeneric, isPadding, skeleton, wordsOf } from "./words";

/** From this length a name is unlikely to turn up inside another, or two edits from it, by chance. */
const DISTINCTIVE_LENGTH = 8;

const sorted = (text: string): string => [...text].sort().join("");
const undoubled = (text: string): string => text.replace(/(.)\1+/g, "$1");
const hostKey = (domain: Domain): string => skeleton(domain.subdomains.join("")) + domain.key;
const groupKey = (domain: Domain): string => domain.key + skeleton(domain.suffix);

function describeChanges(text: string, known: string): string[] {
  const changes = differences(text, known).filter(({ same }) => !same);
  if (changes.length === 2 && sorted(text) === sorted(known)) return ["letters swapped"];
  return [...new Set(changes.map(({ a, b }) => (a && b ? `${a} for ${b}` : a ? `${a} added` : `${b} left out`)))];
}

function changed(kind: LookalikeKind, domain: Domain, known: Domain): Resemblance {
  const changes = describeChanges(domain.label, known.label);
  if (domain.suffix !== known.suffix) changes.push(`.${domain.suffix} for .${known.suffix}`);
  return { resembles: known.id, kind, detail: changes.join(", ") };
}

/** Short names sit close together by chance (zoom, loom), so the shorter the name, the closer a copy must be. */
function isTypo(key: string, known: Domain, edits: number, sameSuffix: boolean): boolean {
  const { length } = known.key;
  if (length < 4 || (isGeneric(known.key) && !sameSuffix)) return false;
  const sameStart = key[0] === known.key[0];
  if (edits === 2) return sameSuffix ? length >= DISTINCTIVE_LENGTH || (length === 7 && sameStart) : length >= 10;
  if (undoubled(key) === undoubled(known.key) || sorted(key) === sorted(known.key)) return length > 4 || sameSuffix;
  return length > 5 || (length === 5 && sameSuffix && (sameStart || key.length > length));
}

/** `abc-logistics` and `amz-logistics` share a trade, not a name. */
function differsInShortName(domain: Domain, known: Domain): boolean {
  const [own, other] = [domain, known].map(({ words }) => words.filter((word) => !isGeneric(skeleton(word))));
  if (own?.length !== 1 || other?.length !== 1 || (other[0]?.length ?? 0) > 3) return false;
  return domain.words.length > 1 && describeChanges(own.join(), other.join()).join().length > "a for b".length;
}

export class DomainIndex {
  private readonly keys = new FuzzySet();
  private readonly byKey = new Map<string, Domain[]>();
  private readonly byBlur = new Map<string, Domain[]>();
  private readonly byGroupKey = new Map<string, Domain>();
  private readonly byHostKey = new Map<string, Domain>();
  private readonly byBrand = new Map<string, Domain>();
  private readonly groups = new Set<string>();

  add(domain: Domain): void {
    if (domain.subdomains.length > 0) this.byHostKey.set(hostKey(domain), domain);
    if (this.groups.has(domain.group)) return;
    this.groups.add(domain.group);
    this.keys.add(domain.key);
    addTo(this.byKey, domain.key, domain);
    addTo(this.byBlur, blurred(domain.key), domain);
    this.byGroupKey.set(groupKey(domain), domain);
    const brand = brandOf(domain.words);
    if (brand) this.byBrand.set(brand, domain);
  }

  hasGroup(group: string): boolean {
    return this.groups.has(group);
  }

  find(domain: Domain): Resemblance | undefined {
    if (this.groups.has(domain.group)) return this.sameHost(domain);
    return (
      this.sameLabel(domain) ??
      this.typo(domain, domain.key) ??
      this.asPrefix(domain) ??
      this.sameHost(domain) ??
      this.padded(domain) ??
      this.reworded(domain)
    );
  }

  /** A dot moved, added or dropped, or a twin of a known tenant on a host that the public suffix list omits. */
  private sameHost(domain: Domain): Resemblance | undefined {
    const key = hostKey(domain);
    const known =
      this.byHostKey.get(key) ??
      (this.groups.has(domain.group) || key === domain.key ? undefined : this.byKey.get(key)?.[0]);
    if (!known || (known.group === domain.group && key.length - domain.key.length < 4)) return undefined;
    const [text = "", knownText = ""] = [domain, known].map((d) => [...d.subdomains, d.label, d.suffix].join("."));
    return { resembles: known.id, kind: "substitution", detail: describeChanges(text, knownText).join(", ") };
  }

  private sameLabel(domain: Domain): Resemblance | undefined {
    const twins = (domain.key.length > 3 ? this.byBlur.get(blurred(domain.key)) : this.byKey.get(domain.key)) ?? [];
    const known = twins.find(({ suffix }) => suffix === domain.suffix) ?? twins[0];
    if (!known) return undefined;
    // docs.vercel.app and docs.netlify.app are strangers who both wanted the same word.
    const unremarkable =
      known.key.length < 3 || (isGeneric(known.key) && `${known.suffix}${domain.suffix}`.includes("."));
    if (known.suffix !== domain.suffix && unremarkable) return undefined;
    return changed(known.label === domain.label ? "suffix" : "substitution", domain, known);
  }

  private typo(domain: Domain, key: string, limit: 1 | 2 = key.length < 6 ? 1 : 2): Resemblance | undefined {
    for (const [near, edits] of this.keys.near(key, limit)) {
      const known = this.byKey.get(near)?.find((known) => isTypo(key, known, edits, known.suffix === domain.suffix));
      if (known && !(edits === 2 && differsInShortName(domain, known))) return changed("typo", domain, known);
    }
    return undefined;
  }

  /** A known domain spelled out in a host that belongs to someone else, with dots or with hyphens. */
  private asPrefix(domain: Domain): Resemblance | undefined {
    const words = [...domain.subdomains.flatMap(wordsOf), ...domain.words].map(skeleton);
    for (let first = 0; first < words.length; first++) {
      let run = "";
      for (const word of words.slice(first, first + 8)) {
        run += word;
        const known = this.byGroupKey.get(run);
        if (known && (run.length > 6 || run !== word)) return this.borrowed(domain, known);
      }
    }
    for (const subdomain of domain.subdomains) {
      const known = this.holding(wordsOf(subdomain)) ?? this.nearDistinctive(skeleton(subdomain));
      if (known && known.key.length > 4) return this.borrowed(domain, known);
    }
    return undefined;
  }

  private borrowed(domain: Domain, known: Domain): Resemblance {
    return { resembles: known.id, kind: "prefix", detail: `it uses that name, but belongs to ${domain.group}` };
  }

  private nearDistinctive(key: string): Domain | undefined {
    const [near] = key.length >= DISTINCTIVE_LENGTH && !isGeneric(key) ? this.keys.near(key, 1) : [];
    return near && !isGeneric(near[0]) ? this.byKey.get(near[0])?.[0] : undefined;
  }

  /** The known domain whose label is inside these words, with nothing around it that makes it another name. */
  private holding(words: string[]): Domain | undefined {
    const keys = words.map(skeleton);
    const text = keys.join("");
    const edges = new Set([0]);
    keys.reduce((offset, key) => (edges.add(offset + key.length), offset + key.length), 0);
    for (let start = 0; start < text.length; start++) {
      for (const key of this.keys.keysAt(text, start)) {
        const known = this.byKey.get(key)?.[0];
        if (!known || key.length < 3 || isGeneric(key)) continue;
        const end = start + key.length;
        const whole = edges.has(start) && edges.has(end);
        const rest = text.length - key.length;
        const padded = isPadding(text.slice(0, start)) && isPadding(text.slice(end));
        if (padded && (whole || (key.length > 3 && rest > 2) || key.length > 5)) return known;
        if (key.length >= DISTINCTIVE_LENGTH && (whole || key.length >= 10 || start === 0)) return known;
        if (whole && key.length > 4 && (words.some(isFiller) || (start === 0 && key.length > 5))) return known;
      }
    }
    return undefined;
  }

  private padded(domain: Domain): Resemblance | undefined {
    const { words } = domain;
    const trimmed = [words.filter((word) => !isFiller(word))];
    if (isFiller(words[0] ?? "")) trimmed.push(words.slice(1));
    if (isFiller(words.at(-1) ?? "")) trimmed.push(words.slice(0, -1));
    let known = this.holding(words);
    for (const rest of trimmed)
      known ??= rest.length < words.length ? this.nearDistinctive(skeleton(rest.join(""))) : undefined;
    return known && { resembles: known.id, kind: "added_words", detail: `words added to ${known.label}` };
  }

  private reworded(domain: Domain): Resemblance | undefined {
    const known = this.byBrand.get(brandOf(domain.words) ?? "");
    return known && { resembles: known.id, kind: "added_words", detail: "the same name with other words around it" };
  }
}
