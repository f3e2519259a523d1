import { type Understood, wholly } from "./clause";
import { type Slotted, valuesIn } from "./slots";

const PEOPLE = "(?:NUM|one) (?:(?:different|distinct|separate) )?(?:people|persons?|approvers?|of us)";
const APPROVALS = `(?:(?:NUM|one) (?:approvals?|sign[ -]?offs?|signatures?)|(?:(?:the )?approval (?:of|from|by) )?${PEOPLE}(?: to approve(?: it| them)?)?)`;
const FROM =
  "(?:(?:that is |that are |of |worth )?(?:over|above|from|at least|more than|larger than) USD(?: (?:and )?up)?|(?:of )?USD (?:or more|(?:and|or) (?:up|over|above)))";
const LARGE = `(?:(?:an?|any|all|each|every) )?(?:payments?(?: (?:and|or) invoices?)?|anything|everything) ${FROM}`;

const REQUIRES = wholly(
  `(?:please )?(?:always )?(?:require|ask for|get|(?:we )?need) ${APPROVALS} (?:(?:for|on|before paying|to approve) ${LARGE}|${FROM})`,
  `${LARGE} (?:needs?|requires?|must have|takes?) ${APPROVALS}`,
  `${LARGE} (?:must|should|has to|have to|needs? to) be approved by ${PEOPLE}`,
  `${PEOPLE} (?:must|should|have to|has to|needs? to) (?:approve|sign off on) ${LARGE}`,
  `${FROM},? (?:require ${APPROVALS}|${PEOPLE} must approve)`,
);
const REMOVES = wholly(`(?:remove|drop) the (?:quorum|approvals rule) (?:for|on) ${LARGE}`);

/** "Payments over $500 need two approvers." It holds two numbers, which no other rule does. */
export function readApprovals(slotted: Slotted): Understood {
  const shape = slotted.text.replace(/([A-Z]+)\d+/g, "$1");
  const fromUsd = Number(valuesIn(slotted, "USD")[0]);
  if (REMOVES.test(shape)) return [{ kind: "approvals", fromUsd, count: null }];
  if (!REQUIRES.test(shape)) return undefined;
  return [{ kind: "approvals", fromUsd, count: Number(valuesIn(slotted, "NUM")[0] ?? 1) }];
}
