import { messageOf } from "@/lib/core/errors";
import type { PayoutsConfig } from "@/lib/config/payouts";
import { CURRENCIES, formatMoney } from "@/lib/core/money/currency";
import { fail, type Finding, type HealthCheck, ok, warn } from "@/lib/system/health";
import { type Airwallex, connectAirwallex } from "./connect";
import { findSubscription } from "./subscriptions";

const CHECK_LOGIN = "Check AWX_CLIENT_ID, AWX_API_KEY and AWX_BASE_URL.";
const REGISTER = "tripwire payouts webhook register --url https://HOST";

async function check(name: string, fix: string, look: () => Promise<Finding>): Promise<HealthCheck> {
  return { name, ...(await look().catch((error: unknown) => fail(messageOf(error), fix))) };
}

async function wallets({ bank, sandbox }: Airwallex): Promise<Finding> {
  const balances = await bank.balances();
  const funded = CURRENCIES.flatMap((currency) =>
    balances[currency] ? formatMoney({ minor: balances[currency], currency }) : [],
  );
  const where = `Signed in to ${sandbox ? "the sandbox" : "production, where real money moves"}.`;
  if (funded.length > 0) return ok(`${where} Wallets: ${funded.join(", ")}.`);
  return warn(`${where} Every wallet is empty.`, "Add funds in Airwallex's web app.");
}

async function subscription({ api }: Airwallex, { id, secret }: PayoutsConfig["webhook"]): Promise<Finding> {
  if (!secret) return warn("None. Changes at the bank show at the next sweep.", REGISTER);
  if (!id) return ok("A secret is set. Without AWX_WEBHOOK_ID its subscription is not checked.");
  const found = await findSubscription(api, id);
  if (!found) return fail("AWX_WEBHOOK_ID is not a subscription of this account.", REGISTER);
  if (found.secret !== secret) return fail("AWX_WEBHOOK_SECRET is not this subscription's.", REGISTER);
  return ok(`Delivered to ${found.url}.`);
}

/** Reads only. Empty when Airwallex is not set up. */
export async function checkAirwallexHealth(config: PayoutsConfig): Promise<HealthCheck[]> {
  const { airwallex, webhook, beneficiaryId } = config;
  if (!airwallex) return [];
  const connection = connectAirwallex(airwallex);
  const { bank } = connection;
  const account = await check("Airwallex", CHECK_LOGIN, () => wallets(connection));
  if (account.state === "fail") return [account];

  const grant = (resource: string): string => `Let the API key read ${resource} in Airwallex's web app.`;
  const checks = [
    check("Airwallex rates", grant("FX rates"), async () => {
      const { pair, rate } = await bank.rate("EUR", "USD");
      return ok(`${pair} ${rate}`);
    }),
    check("Airwallex webhook", grant("webhooks"), () => subscription(connection, webhook)),
  ];
  if (beneficiaryId) {
    const look = async (): Promise<Finding> => {
      const found = await bank.getBeneficiary(beneficiaryId);
      if (!found) throw new Error("TRIPWIRE_BENEFICIARY_ID is not a beneficiary of this account.");
      return ok(found.account);
    };
    checks.push(check("Airwallex beneficiary", "Unset it, and run: tripwire payouts setup", look));
  }
  return [account, ...(await Promise.all(checks))];
}
