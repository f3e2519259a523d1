import type { Route } from "@/lib/http/route";
import * as agents from "@/lib/http/routes/agents";
import * as alerts from "@/lib/http/routes/alerts";
import * as decisions from "@/lib/http/routes/decisions";
import * as demo from "@/lib/http/routes/demo";
import * as doctor from "@/lib/http/routes/doctor";
import * as events from "@/lib/http/routes/events";
import * as intents from "@/lib/http/routes/intents";
import * as lessons from "@/lib/http/routes/lessons";
import * as mandates from "@/lib/http/routes/mandates";
import * as mcp from "@/lib/http/routes/mcp";
import * as operations from "@/lib/http/routes/operations";
import * as passkeys from "@/lib/http/routes/passkeys";
import * as payees from "@/lib/http/routes/payees";
import * as payouts from "@/lib/http/routes/payouts/board";
import * as payoutsAgent from "@/lib/http/routes/payouts/agent";
import * as payoutsAgentMail from "@/lib/http/routes/payouts/mail";
import * as payoutsIncidents from "@/lib/http/routes/payouts/incidents";
import * as payoutsWebhook from "@/lib/http/routes/payouts/webhook";
import * as people from "@/lib/http/routes/people";
import * as proposals from "@/lib/http/routes/proposals";
import * as policy from "@/lib/http/routes/policy";
import * as policyShadow from "@/lib/http/routes/policy-shadow";
import * as proofs from "@/lib/http/routes/proofs";
import * as quote from "@/lib/http/routes/quote";
import * as receipts from "@/lib/http/routes/receipts";
import * as replay from "@/lib/http/routes/replay";
import * as safety from "@/lib/http/routes/safety";
import * as session from "@/lib/http/routes/session";
import * as state from "@/lib/http/routes/state";
import * as wallet from "@/lib/http/routes/wallet";

const MODULES: object[] = [
  agents,
  alerts,
  decisions,
  demo,
  doctor,
  events,
  intents,
  lessons,
  mandates,
  mcp,
  operations,
  passkeys,
  payees,
  payouts,
  payoutsAgent,
  payoutsAgentMail,
  payoutsIncidents,
  payoutsWebhook,
  people,
  proposals,
  policy,
  policyShadow,
  proofs,
  quote,
  receipts,
  replay,
  safety,
  session,
  state,
  wallet,
];

function isRoute(exported: unknown): exported is Route {
  return typeof exported === "function" && "spec" in exported;
}

/** Every route that the OpenAPI document describes. A test holds this list to the files in app/api. */
export const ROUTES: Route[] = MODULES.flatMap((module) => Object.values(module).filter(isRoute));
