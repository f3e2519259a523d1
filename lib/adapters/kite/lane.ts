export interface LaneLimits {
  width: number;
  /** The share of one key, so that a single slow merchant cannot fill the lane. */
  widthPerKey?: number;
  maxWaitMs: number;
}

/** Runs `work` when there is room. Answers undefined, having run nothing, if there was none in time. */
export type Lane = <Result>(key: string, work: () => Promise<Result>) => Promise<Result | undefined>;

export function createLane({ width, widthPerKey = width, maxWaitMs }: LaneLimits): Lane {
  const running: string[] = [];
  const waiting = new Set<{ key: string; start(): void }>();
  const hasRoom = (key: string): boolean =>
    running.length < width && running.filter((other) => other === key).length < widthPerKey;

  function enter(key: string): Promise<boolean> {
    return new Promise((resolve) => {
      const waiter = {
        key,
        start() {
          clearTimeout(timer);
          waiting.delete(waiter);
          running.push(key);
          resolve(true);
        },
      };
      const timer = setTimeout(() => {
        waiting.delete(waiter);
        resolve(false);
      }, maxWaitMs);
      if (hasRoom(key)) waiter.start();
      else waiting.add(waiter);
    });
  }

  return async (key, work) => {
    if (!(await enter(key))) return undefined;
    try {
      return await work();
    } finally {
      running.splice(running.indexOf(key), 1);
      [...waiting].find((waiter) => hasRoom(waiter.key))?.start();
    }
  };
}
