/** Keeps a pure function's latest answers. It forgets them all when it has `most`, which costs less than tracking use. */
export function memoize<Result>(compute: (key: string) => Result, most = 1000): (key: string) => Result {
  const known = new Map<string, Result>();
  return (key) => {
    if (known.has(key)) return known.get(key) as Result;
    const result = compute(key);
    if (known.size >= most) known.clear();
    known.set(key, result);
    return result;
  };
}

/** Calls `make` when its value is first wanted. */
export function lazy<Value extends object>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
