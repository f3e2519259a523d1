import { API_VERSION, type Transport, type WireReply, type WireRequest } from "@/lib/adapters/airwallex/transport";
import { type Delivery, signDelivery } from "@/lib/adapters/airwallex/webhook";
import { type Clock, MINUTE } from "@/lib/core/time";
import type { Currency } from "@/lib/core/money/currency";
import { Account, major, Refusal, wireTime } from "./account";
import { saveBeneficiary } from "./directory";
import { createConversion, createQuote, currentRate, listConversions } from "./fx";
import { cancelTransfer, createTransfer, listTransfers, payRefundsDue, simulateMove } from "./transfers";

export const SIMULATED_LOGIN = { clientId: "simulated-client", apiKey: "simulated-key" };

const TOKEN_LIFE_MS = 30 * MINUTE;
const ID_SEGMENT = /(?<=^\/(?:simulation\/)?(?:transfers|beneficiaries|webhooks)\/)(?!create$)[^/]+/;

export type Endpoints = Record<string, (account: Account, request: WireRequest & { id: string }) => unknown>;

const ENDPOINTS: Endpoints = {
  "POST /transfers/create": (account, { body }) => createTransfer(account, body),
  "GET /transfers": (account, { query }) => listTransfers(account, query),
  "GET /transfers/:id": (account, { id }) => account.find("transfer", id),
  "POST /transfers/:id/cancel": (account, { id }) => cancelTransfer(account, id),
  "POST /simulation/transfers/:id/transition": (account, { id, body }) => simulateMove(account, id, body),
  "POST /beneficiaries/create": (account, { body }) => saveBeneficiary(account, body),
  "GET /beneficiaries": (account, { query }) =>
    account.page(account.books.list("beneficiary", { key: query.nick_name }), query),
  "GET /beneficiaries/:id": (account, { id }) => account.find("beneficiary", id),
  "GET /balances/current": (account) =>
    (Object.entries(account.wallets()) as [Currency, number][]).map(([currency, minor]) => ({
      currency,
      available_amount: major({ minor, currency }),
    })),
  "GET /financial_transactions": (account, { query }) =>
    account.page(account.books.list("line", { key: query.source_id }), query),
  "GET /fx/rates/current": (account, { query }) => currentRate(account, query),
  "POST /fx/quotes/create": (account, { body }) => createQuote(account, body),
  "POST /fx/conversions/create": (account, { body }) => createConversion(account, body),
  "GET /fx/conversions": (account, { query }) => listConversions(account, query),
};

/** A mock for Airwallex that speaks its wire format, so the real client drives it. */
export class AirwallexSimulator {
  readonly account: Account;
  private readonly endpoints: Endpoints;
  readonly transport: Transport = async (request) => this.answer(request);

  constructor(path: string, clock: Clock, more: Endpoints = {}) {
    this.endpoints = { ...ENDPOINTS, ...more };
    this.account = new Account(path, clock);
  }

  /** Hands over each event once, signed as Airwallex signs it. */
  takeDeliveries(secret: string): Delivery[] {
    const { books, clock } = this.account;
    return books.atomically(() => {
      payRefundsDue(this.account);
      return books.list("event").map((event) => {
        books.remove("event", event.id);
        return signDelivery(secret, clock.now(), JSON.stringify(event));
      });
    });
  }

  close(): void {
    this.account.books.close();
  }

  private answer(request: WireRequest): WireReply {
    const status = /\/(create|login)$/.test(request.path) ? 201 : 200;
    try {
      return { status, text: JSON.stringify(this.account.books.atomically(() => this.route(request))) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { status: error.status, text: JSON.stringify({ code: error.code, message: error.code, ...error.more }) };
    }
  }

  private route(request: WireRequest): unknown {
    const { method, path, headers } = request;
    const now = this.account.clock.now();
    if (method === "POST" && path === "/authentication/login") {
      const valid =
        headers["x-client-id"] === SIMULATED_LOGIN.clientId && headers["x-api-key"] === SIMULATED_LOGIN.apiKey;
      if (!valid) throw new Refusal(401, "credentials_invalid");
      return { token: `until-${now + TOKEN_LIFE_MS}`, expires_at: wireTime(now + TOKEN_LIFE_MS) };
    }
    if (!(now < Number(headers.authorization?.replace("Bearer until-", ""))))
      throw new Refusal(401, "credentials_expired");
    if (path.startsWith("/fx/") && headers["x-api-version"] !== API_VERSION)
      throw new Refusal(400, "incorrect_version");

    const endpoint = this.endpoints[`${method} ${path.replace(ID_SEGMENT, ":id")}`];
    if (!endpoint) throw new Refusal(404, "not_found");
    payRefundsDue(this.account);
    return endpoint(this.account, { ...request, id: decodeURIComponent(ID_SEGMENT.exec(path)?.[0] ?? "") });
  }
}
