import { SECOND } from "@/lib/core/time";

const TRUSTED_MS = 10 * SECOND;

export type Funds = { units: bigint } | { problem: string };

/**
 * One account's balance, read now and then and counted down between readings, so that a payment need not wait for the
 * chain. The count only ever says that there is plenty: a refusal always rests on a new reading.
 */
export class TrackedBalance {
  /** Half of the last reading, less what has been asked for since. The rest allows for signatures not yet settled. */
  private spare = 0n;
  private trustedUntil = 0;
  private reading: Promise<Funds> | undefined;

  constructor(private readonly read: () => Promise<Funds>) {}

  async fundsFor(units: bigint): Promise<Funds> {
    const isPlenty = performance.now() < this.trustedUntil && this.spare >= units;
    const funds = isPlenty ? { units: this.spare } : await (this.reading ??= this.refresh());
    this.spare -= units;
    return funds;
  }

  private async refresh(): Promise<Funds> {
    const funds = await this.read().finally(() => (this.reading = undefined));
    this.spare = "units" in funds ? funds.units / 2n : 0n;
    this.trustedUntil = performance.now() + TRUSTED_MS;
    return funds;
  }
}
