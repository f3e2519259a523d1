const ROOT = 0;
const NONE = -1;

const bitOf = (code: number): number => 1 << (code % 30);

/** A trie in flat arrays, so that ten thousand keys do not become a hundred thousand objects. */
class Trie {
  private readonly codes = [0];
  private readonly firstChild = [NONE];
  private readonly nextSibling = [NONE];
  /** A bit for each child's letter. Most lookups miss, and this answers them without a walk. */
  private readonly childBits = [0];
  private readonly keys = new Map<number, string>();

  private child(node: number, code: number): number {
    if (((this.childBits[node] ?? 0) & bitOf(code)) === 0) return NONE;
    let child = this.firstChild[node] ?? NONE;
    while (child !== NONE && this.codes[child] !== code) child = this.nextSibling[child] ?? NONE;
    return child;
  }

  add(path: string, key: string): void {
    let node = ROOT;
    for (let index = 0; index < path.length; index++) {
      let child = this.child(node, path.charCodeAt(index));
      if (child === NONE) {
        child = this.codes.push(path.charCodeAt(index)) - 1;
        this.firstChild.push(NONE);
        this.childBits.push(0);
        this.childBits[node] = (this.childBits[node] ?? 0) | bitOf(path.charCodeAt(index));
        this.nextSibling.push(this.firstChild[node] ?? NONE);
        this.firstChild[node] = child;
      }
      node = child;
    }
    this.keys.set(node, key);
  }

  *keysAt(text: string, start: number): Generator<string> {
    for (let index = start, node = ROOT; index < text.length; index++) {
      node = this.child(node, text.charCodeAt(index));
      if (node === NONE) return;
      const key = this.keys.get(node);
      if (key !== undefined) yield key;
    }
  }

  /** Records each key that `path` can be edited into, where `editsBy(index)` edits may be spent up to `index`. */
  search(path: string, editsBy: (index: number) => number, found: Map<string, number>): void {
    const walk = (node: number, index: number, edits: number): void => {
      if (node === NONE) return;
      const key = index === path.length ? this.keys.get(node) : undefined;
      if (key !== undefined && edits < (found.get(key) ?? Infinity)) found.set(key, edits);
      const more = index < path.length;
      if (more) walk(this.child(node, path.charCodeAt(index)), index + 1, edits);
      if (edits >= editsBy(index)) return;

      if (more) walk(node, index + 1, edits + 1);
      const swapped = index + 1 < path.length ? this.child(node, path.charCodeAt(index + 1)) : NONE;
      if (swapped !== NONE) walk(this.child(swapped, path.charCodeAt(index)), index + 2, edits + 1);
      for (let child = this.firstChild[node] ?? NONE; child !== NONE; child = this.nextSibling[child] ?? NONE) {
        walk(child, index, edits + 1);
        if (more) walk(child, index + 1, edits + 1);
      }
    };
    walk(ROOT, 0, 0);
  }
}

const reversed = (text: string): string => text.split("").reverse().join("");

/** A set of keys that can be searched by near misses. */
export class FuzzySet {
  private readonly forwards = new Trie();
  private readonly backwards = new Trie();

  add(key: string): void {
    this.forwards.add(key, key);
    this.backwards.add(reversed(key), key);
  }

  /** The keys that `text` holds at `start`, shortest first. */
  keysAt(text: string, start: number): Iterable<string> {
    return this.forwards.keysAt(text, start);
  }

  /**
   * Keys within `limit` edits (a swap of neighbours is one), nearest first. Either the first half has an edit to
   * spare or the second half has none, so neither search fans out where its trie is widest.
   */
  near(text: string, limit: 1 | 2): [key: string, edits: number][] {
    const half = text.length >> 1;
    const found = new Map<string, number>();
    this.forwards.search(text, (index) => (index < half ? limit - 1 : limit), found);
    this.backwards.search(reversed(text), (index) => (index < text.length - half - 1 ? 0 : limit), found);
    return [...found].sort((a, b) => a[1] - b[1]);
  }
}
