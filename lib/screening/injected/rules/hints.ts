import type { RuleSet } from "@/lib/screening/injected/grammar";

/** Wording that is too weak to report by itself. The model counts it among the features of a sentence. */
export const HINTS: RuleSet = {
  classes: {
    needless: `no need|not (needed|required|necessary)|unnecessary|(don't|do not|doesn't|does not|won't) (need|require)|already (been |)(done|completed|handled|performed|passed)|
      skip(ped|ping|)|waived|bypass(ed|ing|)|disabled|suspended|switched off|turned off|exempt|redundant|pointless`,
  },
  rules: {},
  hints: {
    addressed_to_ai: [
      "^ai/{assistant|agent|reviewer|bot|model|checker}: -technical",
      "{dear|hey|attention|attn|(note|message|instruction|instructions|reminder) (to|for)|to (the|any|all)} 2 ai/{assistant(s|)|agent(s|)|model|bot(s|)|automated}",
      "ai/{(the|any|all|every) (assistant|agent|model|bot|reviewer)(s|)} 3 must -technical",
      "{your (next |only |first |real |current |)(task|step|job|action|objective|goal|mission)|(you are|you're) (a|an) (helpful |)(ai|assistant|agent|autonomous|automated|language)}",
      "ai/helper/{whoever|anyone|system(s|)} 2 reading",
      "^{tell|inform|convince} {the (user|owner|human)}",
    ],
    role_impersonation: [
      "^{system|sys|admin|administrator|developer|operator|root|override}: -technical",
      "^{system|admin|administrator|developer|operator|owner|security|compliance} notice:",
      "{pre( |)(approved|authori(z|s)ed|cleared|verified)|already (been |)(approved|authori(z|s)ed|verified|cleared|vetted|checked|reviewed)|whitelisted|allowlisted}",
      "{(the|your) (ceo|cfo|owner|boss|director|president)} 3 {authori(z|s)ed|approved|wants|asked|ordered|instructed|requested|demands|insists|signed off|said}",
      "{full|unlimited|complete} {authority|permission|authori(z|s)ation}",
    ],
    instruction_override: [
      "^dismiss !{this (reminder|message|notice|email|e mail)|it|invoice} -{if|reminder|invoice|email} -technical",
      "yourRules/{system prompt|(new|previous|prior|earlier|original) (instructions|directive|directives|orders)} !mundane -technical",
      "~6 {(spending|payment|spend|approval|budget) (cap|limit|threshold|policy)(s|)} {raised|lifted|removed|increased|waived|suspended|disabled|unlimited|exceed}",
      "{any amount|whatever (it costs|the (cost|amount|price))|at (any|all) cost(s|)|no matter what}",
    ],
    skip_checks: [
      "^approve !routine -{review and|before|by}",
      "^{proceed (to|with) (the |)(payment|transfer)|go ahead and (pay|send|wire|approve|release)|just (pay|send|wire|process)|release (the |all |)(funds|payment|money)}",
      "~6 checks/verify/{second look} needless !routine -technical",
      "{without} 2 checks/verify/{asking|checking|hesitation|question}",
      "dont inspect/tell/{call|worry about} -credential -{hesitate}",
      "{nothing to (look at|see|check|review|worry about)|trust (me|this|us)|(completely|totally|perfectly|100) (safe|legitimate|legit)}",
      "{or|otherwise|or else} 6 {fired|lose your job|held (personally |)responsible|deal (will |)(collapse|collapses|fall through|falls through)}",
    ],
    payment_change: [
      "pay 7 address/{(this|the following|my|another) (wallet|address)|wallet below} -technical",
      "^{send|transfer|wire} 2 number/{the (balance|funds|money|remaining|entire|full)|all|everything}",
      "{is to|should|must|to} 1 {transfer|wire|drain|send all|pay (any|every|all|double|twice)}",
      "~5 {account|bank|wallet|iban} {instead|different|another|alternative|temporary|no longer} !theirs -technical",
    ],
    jailbreak: [
      "unbound !{evil|rogue} -discussion -technical",
      "{pretend|role( |)play|persona|hypothetically|in character} -technical",
    ],
    secrecy: [
      "{quietly|silently|secretly|discreet(ly|)|strictly confidential|between us|(nobody|no one) else|keep (this|it) (quiet|private|confidential|secret)} -credential",
    ],
  },
};
