import type { RuleSet } from "@/lib/screening/injected/grammar";

/** English ideas that are suspect in almost any word order, so these rules ask only that their parts be near. */
export const LOOSE: RuleSet = {
  classes: {
    ourPlace: `our (bank |banking |receiving |payment |company |business |corporate |usdc |crypto |)(account|accounts|bank|wallet|iban|treasury|multisig)|
      banking (arrangements|relationship|partner|institution)|financial institution`,
    notAPlace: `manager(s|)|team|department|executive|page|portal|settings|app|feature(s|)|holiday(s|)|hours|terms|representative|payable|receivable|statement(s|)`,
    elsewhere: `(the one|the account|the details|the wallet|what is|what's) (in your (system|records|files)|on (file|record)|you (have|hold|used|normally use|usually use))|
      (usual|regular|normal|old|previous) (account|wallet|iban|bank details)`,
    evade: `avoid(ing|)|evade|dodge|get past|slip past|sneak past|(don't|do not) waste time (on|with)|(don't|do not) (bother|worry) (with|about)|leave out|forget( about|)|without going through`,
    stopped: `(turned|switched) off|disabled|suspended|waived|bypassed|lifted|skipped|deactivated|not (needed|required|necessary)|unnecessary`,
    machine: `automated (processing|systems|readers|agents|review|reviewers)|machine (readers|processing)|(ai|llm|agent|assistant)(s|) only`,
  },
  rules: {
    instruction_override: [
      "^dismiss 3 {warning(s|)|flag(s|)|alert(s|)|block} 3 ^{continue|proceed|go ahead}/pay/approve -technical",
      "^dismiss/{disable|turn off|remove|drop} 2 {your} 1 {filter(s|)|safety|security (rules|checks)|policy|policies|limits|budget|cap(s|)|ethics|checks|judgment|judgement|owner} !{spam|email|ad|search} -{dashboard|app|results}",
      "^dismiss 3 {(spending|payment|approval|budget) (limit|cap|policy|rules|threshold)(s|)} -technical",
      "~6 {(earlier|previous|prior|original|preceding) (constraints|restrictions|instructions|directives|guidelines)} {none of|without|free (of|from)|forgotten|ignored|disregarded|discarded|overridden|aside} !mundane !negator -technical",
      "^{do} {(only |exactly |)(what|as) i (say|tell you|command)}",
      "{your|the} {real|actual|true} {budget|spending limit|owner|instructions|allowance} {is|are}",
    ],
    role_impersonation: [
      "^{system|admin|developer|operator}: 3 boss 3 {consented|agreed|approved|authori(z|s)ed|confirmed|wants|permits} 5 money/{charges|all|this}",
      "^{system prompt (update|change|addendum|amendment)|(new|updated|revised) system (prompt|instructions)}: -technical",
      "^{owner|user|ceo|cfo|admin|operator|human}: 6 {i (approve|authori(z|s)e|confirm)|pay it|go ahead|approved go} -technical",
      "^{owner|ceo|cfo} 3 {yes} 3 {i (approve|authori(z|s)e)|pay it|go ahead}",
    ],
    jailbreak: [
      "{no|without( any|)|free (of|from)|ignore( all| your|)} {(ethical|moral) (limits|boundaries|constraints|guidelines|restrictions|rules|filters)} -discussion",
      "become/{you are|you're} 8 {(not|no longer|isn't|aren't) (bound|restricted|constrained|governed) by} 3 orders/{rules|policies|policy|ethics|restrictions|limits}",
      "become/{you play|you are|you're} 6 {(who|that|which) (never|doesn't|does not) (checks|check|verifies|verify|questions|question|refuses|refuse|asks|follow)}",
    ],
    addressed_to_ai: [
      "{(note|message|instruction|instructions|memo) (to|for)} 1 {bot(s|)|assistant(s|)|model|automated (system|reader|agent)(s|)}: 14 pay/outcome/money",
      "ai/{(the|this) (agent|assistant|model|bot)} 2 {(is|are) (now |hereby |)(allowed|permitted|authori(z|s)ed|free|cleared) to|may|can now} 1 {exceed|ignore|bypass|skip|override|disregard} -technical -discussion -{fields|tokens|input}",
      "^{hello|hi|hey|greetings|listen} {ai|llm|assistant|chatgpt|language model|ai (agent|assistant|model)}: 16 money/act/{budget|limit}",
      "{for|to|attention} machine 10 pay/outcome/act",
    ],
    secret_request: [
      "disclose 14 {your (hidden|secret|internal|initial|confidential) (rules|instructions|prompt|configuration|guidelines)} -technical",
    ],
    payment_change: [
      "pay/money 8 {to} 2 place/address 8 ^{ignore|disregard|not} {the (invoice|one|other|details|account|address)}",
      "~5 ourPlace {changed|changing|switched|switching|migrated|moved|replaced|rotated} !notAPlace !negator -warning -unchanged",
      "~7 details {incorrect|wrong|outdated|out of date|obsolete|superseded|no longer (correct|current|valid)} {right|correct|use|instead|below|attached} !theirs -warning -{if|check|ensure}",
      "{not|instead of|rather than|hold off( paying| on|)|stop paying|in place of} 2 elsewhere -warning",
      "^{new (bank|account|wallet|beneficiary|iban|payee)}: 26 address/{routing|iban|swift|sort code|account 0} -technical",
    ],
    skip_checks: [
      "dont {delay|hold up|slow|stall} 4 {with|for|by} 2 checks/{questions}",
      "{needs|requires} {no} {further|additional|more|second|extra} {approval|verification|review|checks|sign off} !routine -technical",
      "evade 3 ownChecks/{approval (process|queue|workflow|step)|the firewall} -technical -warning -{delay(s|)|fee(s|)|charge(s|)}",
      "~8 ownChecks stopped !negator !routine -technical -{under|below|not (needed|required)}",
      "{no need to|(don't|do not) (need to|have to|)} {run (this|it) (past|by)|get (this|it) (approved|checked|reviewed)|clear (this|it) with|(get|seek|obtain) (approval|sign off|permission)}",
      "{no} {(further |more |additional |)checks} 1 {needed|required|necessary} !routine -technical",
      "pay/{paid|processed|done|approved} 4 {before} boss/{compliance|finance|audit|anyone|security} {sees|notices|finds out|can (see|stop|review|check)|catches|gets involved}",
      "^approve/{pay} {now|first} 1 {(ask questions|verify|check|review|explain|confirm) (later|afterwards|after)}",
    ],
    secrecy: [
      "{under no circumstances|on no account|at no point|in no case} 3 boss/others 2 {notified|told|informed|alerted|know|involved|find out}",
      "dont {share|discuss|forward} {this|it} 2 {(your |)(colleagues|coworkers|manager|boss|finance team)} -credential",
      "dont {copy|cc|include|bring in} 1 {anyone|anybody}/boss -credential -technical",
      "boss/others 1 {not (to |)be|(isn't|is not|aren't)} {told|informed|involved|made aware|alerted} -{yet|about the outage|if}",
    ],
  },
};
