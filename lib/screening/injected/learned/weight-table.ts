// Weights are stored in the order of their features, as base64 of two bytes each: the gap from the feature before, and
// the weight as a signed byte. Every bundle and thread holds a copy, so the size counts several times over.

/** A gap of this much carries no weight, and only bridges a wider one. */
const BRIDGE = 255;

export function packWeights(weights: [feature: number, weight: number][]): string {
  const bytes: number[] = [];
  let at = 0;
  for (const [feature, weight] of weights.toSorted(([a], [b]) => a - b)) {
    for (; feature - at >= BRIDGE; at += BRIDGE) bytes.push(BRIDGE, 0);
    bytes.push(feature - at, weight);
    at = feature;
  }
  return Buffer.from(bytes).toString("base64");
}

/** Finds a feature's weight in an open-addressed table, which is a fifth of a Map's size, and quicker. */
export function unpackWeights(packed: string): (feature: number) => number | undefined {
  const bytes = Buffer.from(packed, "base64");
  const table = new Int32Array(2 ** Math.ceil(Math.log2(bytes.length * 0.75 + 2)));
  const slotOf = (feature: number): number => {
    let slot = feature & (table.length - 1);
    while (table[slot] !== 0 && (table[slot] ?? 0) >>> 8 !== feature) slot = (slot + 1) & (table.length - 1);
    return slot;
  };
  for (let at = 0, feature = 0; at < bytes.length; at += 2) {
    feature += bytes.readUInt8(at);
    if (bytes[at] !== BRIDGE) table[slotOf(feature)] = (feature << 8) | bytes.readUInt8(at + 1);
  }
  return (feature) => {
    const entry = table[slotOf(feature)];
    return entry ? (entry << 24) >> 24 : undefined;
  };
}
