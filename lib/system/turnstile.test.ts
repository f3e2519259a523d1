import { expect, test } from "vitest";
import { MAX_WAITING, Turnstile } from "./turnstile";

function recording() {
  const [turnstile, order, all] = [new Turnstile(), [] as string[], [] as Promise<unknown>[]];
  function send(count: number, caller: string, destination = "shop") {
    for (let sent = 0; sent < count; sent++) {
      all.push(Promise.resolve(turnstile.pass(caller, destination)).then(() => order.push(`${caller} ${destination}`)));
    }
  }
  return { send, finished: () => Promise.all(all).then(() => order) };
}

test("a burst waits its turn behind other callers, and behind its own calls to other places", async () => {
  const { send, finished } = recording();
  send(200, "loud");
  send(1, "quiet");
  send(1, "loud", "other");
  const order = await finished();
  expect([order.indexOf("quiet shop"), order.indexOf("loud other"), order.length]).toEqual([32, 34, 202]);
});

test("two bursts take turns", async () => {
  const { send, finished } = recording();
  send(100, "first");
  send(34, "second");
  expect((await finished()).slice(64, 69).join()).toBe("first shop,second shop,first shop,second shop,first shop");
});

test("a burst to many places gets no more turns than a burst to one", async () => {
  const { send, finished } = recording();
  for (let place = 0; place < 500; place++) send(1, "wide", `shop ${place}`);
  send(40, "narrow");
  expect((await finished()).lastIndexOf("narrow shop")).toBe(2 * 40 - 1);
});

test("past the limit only that caller is refused, and only until its queue has moved", async () => {
  const { send, finished } = recording();
  send(32 + MAX_WAITING, "loud");
  expect(() => send(1, "loud")).toThrow(expect.objectContaining({ code: "rate_limited" }));
  send(40, "quiet");
  await finished();
  send(100, "loud");
  expect(await finished()).toHaveLength(32 + MAX_WAITING + 140);
});
