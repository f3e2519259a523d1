import { spanOf } from "@/lib/core/time";
import { readHead } from "@/lib/ledger/ledger";
import { formatHead } from "@/lib/ledger/published-head";
import type { PaymentEngine } from "@/lib/payments/engine";
import { enqueueAlert } from "@/lib/alerts/outbox";
import type { OpenStore } from "@/lib/runtime/store";

/** A host with no lasting disk cannot keep an anchor, so once a day its head goes out as an alert. */
export async function publishHead(runtime: PaymentEngine & OpenStore): Promise<void> {
  if (runtime.anchor && !runtime.config.serverless) return;
  await runtime.db.write(async (tx) => {
    const head = formatHead(await readHead(tx.sql));
    const text = `Keep this message. To check that the ledger has not been cut short, run: tripwire ledger verify --head ${head}`;
    const quiet = { key: "ledger_head", until: spanOf("day", tx.now).endsAt };
    await enqueueAlert(runtime, tx, { kind: "ledger_head", text, fields: { head } }, quiet);
  });
}
