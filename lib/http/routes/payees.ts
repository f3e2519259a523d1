import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { optional, strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { forgetPayee } from "@/lib/payees/approved";
import { payeeWithin, signalTrust } from "@/lib/payees/records";
import { parsePayee } from "@/lib/screening/payee";
import { usdSchema } from "@/lib/core/money/schema";
import { usd } from "@/lib/core/money/usd";

export const configure = route("POST /api/payees/:payee", {
  summary: "Change how a payee is treated.",
  access: "owner",
  body: strictObject({
    rotating: optional(z.boolean()).describe("It issues a new wallet each time, so a change is not queried."),
    markOnly: optional(z.boolean()).describe("Suspicious passages in its replies are marked, not removed."),
    dailyGrantUsd: optional(usdSchema).describe(
      "It may be paid this much a day without a check or a question. 0 ends that.",
    ),
    forgive: optional(z.literal(true)).describe("Clears a report or an overcharge."),
    forget: optional(z.literal(true)).describe("It is no longer known on the strength of an approved payment."),
  }),
  terms({ runtime, params }) {
    const parsed = parsePayee(params.payee, runtime.privateHosts);
    if ("problem" in parsed) throw new TripwireError("invalid_request", `The payee ${parsed.problem}`);
    return parsed.payee;
  },
  loosens: {
    action: "trust this payee further",
    when: ({ body }) => Boolean(body.rotating || body.markOnly || body.forgive || body.dailyGrantUsd),
  },
  async handle({ runtime, caller, body, terms: { id, group } }) {
    const { rotating, markOnly, forgive, forget, dailyGrantUsd } = body;
    return runtime.db.write(async (tx) => {
      const source = { actor: caller.id };
      await signalTrust(runtime, tx, group, { type: "preferences", rotating, markOnly }, source);
      if (dailyGrantUsd !== undefined)
        await signalTrust(runtime, tx, group, { type: "granted", dailyMicros: usd(dailyGrantUsd) }, source);
      if (forgive) await signalTrust(runtime, tx, group, { type: "forgiven" }, source);
      if (forget) await forgetPayee(runtime, tx, id, source.actor);
      return { payee: group, ...(await payeeWithin(tx, group)).trust };
    });
  },
});
