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

/** "The research agent only buys data APIs and page scraping." "Don't buy gift cards." */
export function readPurchases(slotted: Slotted, sentence: string): Understood {
  const forbidden = FORBIDDING.exec(slotted.text)?.[1];
  const named = kindsIn(forbidden ?? ALLOWING_AGAIN.exec(slotted.text)?.[1], sentence);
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
