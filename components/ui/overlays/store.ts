import { useSyncExternalStore } from "react";

interface Store<Value> {
  update(change: (value: Value) => Value): void;
  useValue(): Value;
}

/** State that any click can set, and that outlives the component which set it. */
export function createStore<Value>(initial: Value): Store<Value> {
  let value = initial;
  const watchers = new Set<() => void>();
  function watch(watcher: () => void): () => void {
    watchers.add(watcher);
    return () => watchers.delete(watcher);
  }
  const read = (): Value => value;
  return {
    update(change) {
      value = change(value);
      watchers.forEach((notify) => notify());
    },
    useValue: () => useSyncExternalStore(watch, read, read),
  };
}
