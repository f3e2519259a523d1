import type { Understood } from "./clause";
import { type Slotted, valuesIn } from "./slots";

const AGENTS = String.raw`AGENT\d+(?:(?:,|,? and) AGENT\d+)*`;
const BUYS = "(?:buys?|purchases?|pays? for|spends?(?: money)? on)";
const MAY = "(?:(?:can|may|should|must|will|(?:is|are) allowed to) )";
const FORMS = [
  `${AGENTS} (?:${MAY}?only (?:ever )?|(?:is|are) only allowed to )${BUYS}:? (.+)`,
  `${AGENTS} ${MAY}?${BUYS} (?:only|nothing but|just):? (.+)`,
  `${AGENTS} ${MAY}?${BUYS} (.+?),? (?:only|and nothing else)`,
  `(?:only (?:let|allow) ${AGENTS} (?:to )?${BUYS}|(?:let|allow) ${AGENTS} (?:to )?(?:only ${BUYS}|${BUYS} only)) (.+)`,
  `(?:limit|restrict) ${AGENTS}(?:'s (?:purchases|spending) to| to (?:buying|purchasing|paying for)) (.+)`,
  `${AGENTS} (?:is|are) (?:limited|restricted) to (?:buying|purchasing|paying for) (.+)`,
].map((form) => new RegExp(`^(?:please )?${form}$`));

const EVERYONE = "(?:(?:any|the|our|my) )?(?:agents?|anyone|anybody)";
const FORBIDDING = new RegExp(
  `^(?:please )?(?:(?:(?:don't|do not|never) (?:ever )?(?:let ${EVERYONE} )?|(?:no agent|nobody|no one) ${MAY}|(?:the |our |my )?agents (?:can't|cannot|(?:may|must|should) (?:not|never)) )(?:buy|purchase|pay for|spend money on)|(?:stop|no) buying) (?:any )?(.+)$`,
);
const BANNING = [
  /^(?:please )?(?:no(?: more)?|ban|block|forbid) (?:purchases of )?(.+?)(?: purchases)?(?:,? (?:please|ever|allowed))?$/,
  /^(.+?)(?: purchases)? (?:is|are) (?:not allowed|banned|forbidden|off limits)$/,
];
/** With no verb of buying, only what is plainly for sale counts: "No exceptions" and "No limits" ban no purchase. */
const WARES =
  /^(?:(?:gift|prepaid)[ -]cards?|vouchers?|subscriptions?|crypto(?:currency|currencies)?|nfts?|gambling|lottery tickets?|alcohol|tobacco|weapons?|donations?|ads|advertising|domain names?)$/i;

const AGENT_MAY_NOT = `(?:(?:don't|do not|never) (?:let|allow) ${AGENTS} (?:to )?|${AGENTS} (?:never|can't|cannot|(?:can|may|must|should) (?:not|never)|(?:is|are) not allowed to) |(?:stop|ban|block|bar) ${AGENTS} from )`;
const BUYS_NOTHING = new RegExp(
  `^(?:please )?(?:${AGENT_MAY_NOT}(?:(?:buy|purchase|spend|pay)(?:s|ing)? (?:for )?anything|mak(?:es?|ing) (?:any )?(?:purchases|payments))(?: at all)?|(?:no|(?:ban|block) all) (?:purchases|payments|spending) (?:for|by) ${AGENTS})$`,
);
const AGENT_FORBIDDEN = new RegExp(
  `^(?:please )?(?:${AGENT_MAY_NOT}(?:${BUYS}|buying) (?:any )?(.+)|no (.+) for ${AGENTS})$`,
);
const NO_BAN_FOR_ONE =
  'A kind of purchase can be banned only for all agents, as in "Never buy gift cards". For one agent, list what it may buy or block a payee.';
const ALLOWING_AGAIN = new RegExp(`^(?:(?:the |our |my )?agents ${MAY}buy|allow buying) (.+) again$`);

/** A kind of purchase is a short noun phrase. Any of these words makes it a condition, a clause or a time. */
const NOT_A_KIND = new Set(
  `a an the i me my we us our it its they them you that which what whatever who when whenever where while if unless except excluding
   but not no non never nor only also on in at to of for from by with without within under over above below before after during until
   per each every any all once twice is are be can cannot may must should will has have needs need gets pay pays spend spends buy buys
   block trust ask allow than more less other else anything everything nothing something things stuff etc today tomorrow tonight now
   sometimes usually occasionally overnight hourly daily weekly monthly weekdays weekends mondays tuesdays wednesdays thursdays
   fridays saturdays sundays approved known trusted vendors payees cheap small necessary needed this next
   avoid avoids avoiding barring besides excepting exclude excludes ignore ignores ignoring instead minus neither none rather sans
   skip skips skipping aside apart outside rarely seldom often always mostly maybe preferably ideally though although however
   because provided assuming mornings afternoons evenings nights`.split(/\s+/),
);

/** Opinions and manners. No description of a purchase holds them, so a rule that forbade them would forbid nothing. */
const NO_DESCRIPTION = new Set(
  `too much many again anymore twice duplicate duplicates repeats expensive pricey costly overpriced large big new unknown
   suspicious risky shady sketchy dodgy bad junk useless unnecessary unneeded irrelevant unrelated random illegal personal
   unapproved unauthorized unauthorised automatically manually blindly recklessly directly repeatedly yourself alone yet`.split(
    /\s+/,
  ),
);

function isKind(phrase: string): boolean {
  const words = phrase.split(" ");
  return (
    words.length <= 4 &&
    words.every((word) => /^[\p{Ll}\p{Lo}\p{N}][\p{Ll}\p{Lo}\p{N}-]*$/u.test(word) && !NOT_A_KIND.has(word))
  );
}

/** The kinds keep the owner's own spelling. */
function kindsIn(list: string | undefined, sentence: string): string[] | undefined {
  const kinds = list?.split(/,? (?:and|or|&) |, ?/);
  return kinds?.every(isKind) ? kinds.map((kind) => new RegExp(kind, "iu").exec(sentence)?.[0] ?? kind) : undefined;
}

function waresIn(list: string | undefined, sentence: string): string[] | undefined {
  const kinds = kindsIn(list, sentence);
  return kinds?.every((kind) => WARES.test(kind)) ? kinds : undefined;
}

/** "No gift cards." "The ops agent may not buy anything." */
function readBan(slotted: Slotted, sentence: string): Understood {
  const { text } = slotted;
  const keywords = BANNING.map((form) => waresIn(form.exec(text)?.[1], sentence)).find(Boolean);
  if (keywords) return [{ kind: "denied_purchases", keywords, denied: true }];
  if (BUYS_NOTHING.test(text))
    return valuesIn(slotted, "AGENT").map((agent) => ({ kind: "agent_cap", agent: String(agent), maxUsd: 0 }));
  const [, bought, bare] = AGENT_FORBIDDEN.exec(text) ?? [];
  return (kindsIn(bought, sentence) ?? waresIn(bare, sentence)) && { reason: NO_BAN_FOR_ONE };
}

/** "The research agent only buys data APIs and page scraping." "Don't buy gift cards." */
export function readPurchases(slotted: Slotted, sentence: string): Understood {
  const ban = readBan(slotted, sentence);
  if (ban) return ban;
  const forbidden = FORBIDDING.exec(slotted.text)?.[1];
  const named =
    kindsIn(forbidden ?? ALLOWING_AGAIN.exec(slotted.text)?.[1], sentence) ??
    waresIn(/^(?:allow|unban) (.+) again$/.exec(slotted.text)?.[1], sentence);
  if (named?.some((kind) => kind.split(" ").some((word) => NO_DESCRIPTION.has(word.toLowerCase()))) && forbidden) {
    return {
      reason: 'A rule goes by the words that describe a purchase. Name the thing, as in "Never buy gift cards".',
    };
  }
  if (named) return [{ kind: "denied_purchases", keywords: named, denied: forbidden !== undefined }];
  const keywords = kindsIn(FORMS.map((form) => form.exec(slotted.text)?.[1]).find(Boolean), sentence);
  return (
    keywords && valuesIn(slotted, "AGENT").map((agent) => ({ kind: "agent_purchases", agent: String(agent), keywords }))
  );
}
