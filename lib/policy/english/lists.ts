import type { Edit, PayeeAction } from "@/lib/policy/edits";
import { type Clause, type Understood, wholly } from "./clause";

const THE = "(?:(?:the|our|my) )?";
const PAYEE = "(?:the (?:vendors?|domains?|wallets?|sites?) )?PAYEE";
const PAYMENTS_TO = "(?:(?:(?:all|any|every) )?(?:payments?|money|spend|anything|everything) (?:to|on|from|at|with) )?";
const FOR_WHO = "(?: (?:for|from|by) WHO)?";
const DENY_LIST = `(?:${THE}|WHO's )(?:denylist|blocked (?:list|vendors))`;
const KNOWN_LIST = `${THE}(?:allowlist|(?:list of )?(?:known|trusted|approved) (?:vendors?(?: list)?|list))`;
const TRUSTED = "(?:an? )?(?:trusted|known|approved|safe)(?: vendors?)?";

const PAYEE_FORMS: [PayeeAction, RegExp][] = [
  [
    "block",
    wholly(
      `(?:always )?(?:block|ban|deny|denylist|disallow|reject|refuse|forbid) ${PAYMENTS_TO}${PAYEE}${FOR_WHO}`,
      `(?:block|ban|bar|keep) WHO (?:away )?from ${PAYEE}`,
      `(?:never|stop) (?:pay(?: anything to)?|buy(?: anything)? from|use|using|(?:do|doing) business with|spend(?: anything| money)? (?:on|at|with)|(?:send|make|allow|approve) (?:any |a )?(?:money|payments?|anything) to) ${PAYEE}(?: again| anything| any ?more| at all)?`,
      `(?:no(?: more)?|stop(?: all)?) payments? to ${PAYEE}${FOR_WHO}`,
      `(?:add|put) ${PAYEE} (?:to|on) ${DENY_LIST}`,
      `${PAYEE} (?:(?:is|are|should be|must be) (?:blocked|banned|denied|forbidden|off limits|not allowed)${FOR_WHO}|(?:must|should) (?:not|never) be paid)`,
      "denylist : PAYEE|block : PAYEE",
    ),
  ],
  [
    "unblock",
    wholly(
      `(?:unblock|unban|stop blocking|no longer block) ${PAYMENTS_TO}${PAYEE}${FOR_WHO}`,
      `(?:remove|take|drop|delete) ${PAYEE} (?:from|off|off of) ${DENY_LIST}`,
      `(?:may pay|allow payments to) ${PAYEE} again`,
      `${PAYEE} (?:is|are) no longer (?:blocked|banned)${FOR_WHO}`,
    ),
  ],
  [
    "trust",
    wholly(
      `(?:i |WHO )?(?:trust|allowlist) (?:: |payments to )?${PAYEE}`,
      `allow (?:payments to )?${PAYEE}`,
      `(?:add|put) ${PAYEE} (?:to|on) ${KNOWN_LIST}`,
      `(?:add|mark|treat|list) ${PAYEE} as ${TRUSTED}`,
      `approve ${PAYEE} as (?:a vendor|vendors)`,
      `${PAYEE} (?:is|are) ${TRUSTED}`,
    ),
  ],
  [
    "untrust",
    wholly(
      `(?:stop trusting|(?:i )?no longer trust|untrust) ${PAYEE}`,
      `(?:remove|take|drop|delete) ${PAYEE} (?:from|off|off of) ${KNOWN_LIST}`,
      `${PAYEE} (?:is|are) no longer ${TRUSTED}`,
    ),
  ],
  ["meter", wholly(`${PAYEE} (?:is|are) (?:a )?metered(?: vendors?)?`, `(?:mark|treat) ${PAYEE} as metered`)],
  ["unmeter", wholly(`${PAYEE} (?:is|are) (?:not|no longer) metered`)],
];

const MANDATE = "(?:a mandate|mandates)";
const NEEDS_MANDATE = wholly(
  `WHO (?:always )?(?:need|require|must have|must use) ${MANDATE}(?: (?:for (?:every|each|any|all) payments?|to (?:pay|spend|buy)(?: anything)?))?`,
  `require ${MANDATE} (?:for|from) WHO`,
  `require WHO to (?:have|use) ${MANDATE}`,
  `never (?:pay|spend|buy|make payments)(?: anything)? without ${MANDATE}`,
  `(?:may only|WHO (?:must )?only) (?:pay|spend|buy) (?:with|under) ${MANDATE}`,
);
const ALL_NEED_MANDATES = wholly(
  `require ${MANDATE} for (?:all|every) payments?`,
  `(?:all|every) payments? (?:need|require|must have) ${MANDATE}`,
);
const NEEDS_NO_MANDATE = wholly(
  `(?:WHO no longer|never) (?:need|require) ${MANDATE}(?: any ?more)?`,
  `WHO need no mandate`,
  `(?:stop requiring|never require|no longer require) ${MANDATE} (?:for|from) WHO`,
  `may (?:pay|spend|buy) without ${MANDATE}`,
);
const BUYS_ANYTHING = wholly("may buy anything(?: again)?");
const NO_NEW_PAYEES = wholly(
  "(?:never pay|block(?: (?:all )?payments to)?|no payments to) (?:an? |any |all )?new vendors?",
  "(?:may )?only pay (?:known|trusted|listed) vendors",
);

function payeeEdits(action: PayeeAction, { text, who, agents, payees }: Clause): Understood {
  const ownLists = who === "named" || text.includes("WHO's");
  if (!ownLists) return payees.map((payee) => ({ kind: "payee", action, payee }));
  if (action !== "block" && action !== "unblock") return undefined;
  return (who === "named" ? agents : ["*"]).flatMap((agent) =>
    payees.map((payee): Edit => ({ kind: "agent_payee", agent, payee, denied: action === "block" })),
  );
}

/** Who may be paid, and what an agent needs before it pays. */
export function readListClause(clause: Clause): Understood {
  const { text, who } = clause;
  const action = PAYEE_FORMS.find(([, pattern]) => pattern.test(text))?.[0];
  if (action) return payeeEdits(action, clause);
  if (who !== "named" && NO_NEW_PAYEES.test(text)) return [{ kind: "set", setting: "newPayeeCapUsd", value: 0 }];
  if (ALL_NEED_MANDATES.test(text)) return [{ kind: "agent_mandate", agent: "*", required: true }];
  if (who === "nobody") return undefined;

  const agents = who === "named" ? clause.agents : ["*"];
  if (BUYS_ANYTHING.test(text)) return agents.map((agent) => ({ kind: "agent_purchases", agent, keywords: [] }));
  const required = NEEDS_MANDATE.test(text);
  if (!required && !NEEDS_NO_MANDATE.test(text)) return undefined;
  return agents.map((agent) => ({ kind: "agent_mandate", agent, required }));
}
