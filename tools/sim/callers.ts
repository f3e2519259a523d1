import { SECOND } from "@/lib/core/time";
import { purchase } from "@/lib/gateway/purchase";
import { isDelivered, isFinished } from "@/lib/payments/state/payment";
import type { Runtime } from "@/lib/runtime/runtime";
import { firstBytes } from "@/lib/system/streams";
import { callUrl, goodsAt } from "./goods";
import { MERCHANTS } from "./policies";
import type { Life } from "./scheduler";
import type { Server, World } from "./world";

const LIMITS = { maxRequestBytes: Infinity, totalMs: 600 * SECOND };

/** One call of a program that sends no key. It has one try under way at most, as an SDK does. */
interface Caller {
  url: string;
  agentId: string;
  maxUsd: number;
  connection?: { life: Life; leaving: AbortController };
  hasGoods?: boolean;
}

/** Programs that call through the gateway, leave, and try again on any server. Each action is false if it found nothing to do. */
export class Callers {
  private readonly all: Caller[] = [];

  constructor(private readonly world: World) {}

  call(maxUsd: number): boolean {
    const number = this.all.length;
    const url = callUrl(this.world.stage.dice.pick(MERCHANTS), number);
    const caller = { url, agentId: `agent-${number % 2}`, maxUsd };
    this.all.push(caller);
    return this.connect(caller);
  }

  retry(): boolean {
    const waiting = this.all.filter((caller) => !caller.hasGoods && !this.isConnected(caller));
    const caller = this.world.stage.dice.pick(waiting.slice(-3));
    return caller !== undefined && this.connect(caller);
  }

  /** A caller times out. Half of them are back at once. */
  leave(): boolean {
    const { dice } = this.world.stage;
    const caller = dice.pick(this.all.filter((one) => this.isConnected(one)));
    if (!caller) return false;
    caller.connection?.leaving.abort();
    if (dice.chance(0.5)) this.connect(caller);
    return true;
  }

  private isConnected({ connection }: Caller): boolean {
    return connection !== undefined && !connection.life.dead && !connection.leaving.signal.aborted;
  }

  private connect(caller: Caller): boolean {
    return this.world.start(async (server) => {
      const connection = { life: server.life, leaving: new AbortController() };
      const { books } = this.world.stage;
      caller.connection = connection;
      books.calling.add(caller.url);
      await this.tryOnce(server, caller, connection.leaving).finally(() => {
        if (caller.connection !== connection) return;
        caller.connection = undefined;
        books.calling.delete(caller.url);
      });
    });
  }

  private async tryOnce({ engine, life }: Server, caller: Caller, leaving: AbortController): Promise<void> {
    const { dice, scheduler, trace, watcher } = this.world.stage;
    const { url, agentId, maxUsd } = caller;
    const { signal } = leaving;
    const terms = { maxUsd, task: "Buy the tide tables", waitMs: dice.pick([0, 20, 120]) * SECOND };
    // Besides the engine, a purchase reads only these limits.
    const runtime = Object.assign(engine, { config: { limits: LIMITS } }) as Runtime;
    const call = { agentId, url: new URL(url), method: "GET", headers: {}, body: [], terms, signal };
    const { payment, isRepeat, response } = await purchase(runtime, call);
    if (!payment || life.dead || signal.aborted) return;

    const name = watcher.payments.get(payment.id)?.name;
    trace.require(name !== undefined, "A call was answered before its payment was committed.");
    if (isRepeat) trace.reach("caller: joined its earlier payment", name);
    if (!response) {
      const isWithheld = isFinished(payment) && isDelivered(payment.details.response);
      trace.require(!isWithheld, `What was paid for is delivered: ${name} has an answer, and its caller got none.`);
      return trace.reach(`caller: told ${payment.status}`, name);
    }
    if (scheduler.strikes("caller leaves in the middle of its answer", 6)) {
      await firstBytes(response.body, 1);
      return leaving.abort();
    }
    const { bytes, isWhole } = await firstBytes(response.body, Infinity);
    if (!isWhole || response.status >= 400) return trace.reach("caller: got a cut or failed answer", name);
    trace.require(bytes.equals(goodsAt(url)), `What was paid for is delivered: ${name}'s caller got other bytes.`);
    trace.reach("caller: got its goods", name);
    caller.hasGoods = true;
  }
}
