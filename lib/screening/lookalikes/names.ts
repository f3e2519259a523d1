import type { Domain } from "./domain";
import type { Resemblance } from "./resemblance";
import { FuzzySet } from "./trie";
import { isFiller, isGeneric, LEGAL_FORMS, skeleton, wordsOf } from "./words";

const WORDS_MAX = 12;
const TYPO_LENGTH_MIN = 9;

interface Owner {
  payee: string;
  /** False when the name was only read off the payee's domain. */
  stated: boolean;
}

function nameWords(name: string): string[] {
  const words = wordsOf(name.replace(/\p{Cf}|\.(?=\p{L}\b)/gu, "")).slice(0, WORDS_MAX);
  return words.filter((word) => !LEGAL_FORMS.has(skeleton(word)));
}

/** The name as given, then without its asides and without each filler word at its ends. */
function* readings(name: string): Generator<string[]> {
  for (const part of new Set([name, ...name.split(/[(),:|/–—]| - /, 4)])) {
    const words = nameWords(part);
    for (let first = 0; first < words.length; first++) {
      for (let last = words.length; last > first; last--) {
        yield words.slice(first, last);
        if (!isFiller(words[last - 1] ?? "")) break;
      }
      if (!isFiller(words[first] ?? "")) break;
    }
  }
}

export class NameIndex {
  private readonly owners = new Map<string, Owner>();
  private readonly statedKeys = new FuzzySet();

  add(payee: string, name: string | undefined, domain: Domain | undefined): void {
    const stated = skeleton(nameWords(name ?? "").join(""));
    if (stated.length > 1 && !isGeneric(stated) && !this.owners.get(stated)?.stated) {
      this.owners.set(stated, { payee, stated: true });
      if (stated.length >= TYPO_LENGTH_MIN) this.statedKeys.add(stated);
    }
    if (domain && domain.key.length > 3 && !isGeneric(domain.key) && !this.owners.has(domain.key)) {
      this.owners.set(domain.key, { payee, stated: false });
    }
  }

  find(name: string): Resemblance | undefined {
    const owner = this.claimed(name) ?? this.misspelled(name);
    return owner && { resembles: owner.payee, kind: "name", detail: "it goes by that payee's name" };
  }

  private claimed(name: string): Owner | undefined {
    for (const words of readings(name)) {
      const owner = this.owners.get(skeleton(words.join("")));
      // "Weather API" describes a service, whoever owns weather-api.example.
      const describes = words.every((word) => isGeneric(skeleton(word)));
      if (owner && (owner.stated || !describes)) return owner;
    }
    return undefined;
  }

  private misspelled(name: string): Owner | undefined {
    // "Supplier 12" and "Supplier 13" are numbered, not misspelled.
    const key = /\d|\b[A-Z]$/.test(name) ? "" : skeleton(nameWords(name).join(""));
    const [near] = key.length >= TYPO_LENGTH_MIN ? this.statedKeys.near(key, 1) : [];
    return near && this.owners.get(near[0]);
  }
}
