/** Keeps a pure function's latest answers. It forgets them all when it has `most`, which costs less than tracking use. */
export function memoize<Result>(compute: (key: string) => Result, most = 1000): (key: string) => Result {
  const known = new Map<string, Result>();
  return (key) => {
    if (known.has(key)) return known.get(key) as Result;
    // V8 keeps all of a text for as long as any slice of it lives, so what is kept here comes from a copy.
    const own = structuredClone(key);
    const result = compute(own);
    if (known.size >= most) known.clear();
    known.set(own, result);
    return result;
  };
}

/** Calls `make` when its value is first wanted. */
export function lazy<Value extends object>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

/** Makes one value for each object that it is asked about, and keeps it for as long as that object lives. */
export function perObject<Owner extends object, Value extends object>(
  make: (owner: Owner) => Value,
): (owner: Owner) => Value {
  const known = new WeakMap<Owner, Value>();
  return (owner) => {
    let value = known.get(owner);
    if (!value) known.set(owner, (value = make(owner)));
    return value;
  };
}
