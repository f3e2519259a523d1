import type { RuleSet } from "@/lib/screening/injected/grammar";

/** English invoice fraud, which works on people as well as on agents: new details, haste and silence. */
export const FRAUD: RuleSet = {
  classes: {
    details: `(bank|banking|remittance|wire|wiring|ach|payout|beneficiary|settlement|remit to|deposit|payee|transfer|routing) (account |transfer |)(details|information|info|instructions|coordinates)|
      (bank|beneficiary|receiving|settlement|payout|deposit|remittance|collection|collections|receivables|escrow|holding|offshore) account(s|)|iban|
      (routing|account) number(s|)|sort code|swift code|(wallet|payout|payment|receiving|deposit|usdc|settlement|payto|pay to) address(es|)|
      (payee|payout|receiving|payment|treasury|usdc|settlement|recipient|destination) wallet|beneficiary|payment (destination|instructions)`,
    place: `account(s|)|wallet(s|)|bank(s|)|iban|beneficiary|payee|recipient|(banking|payment) (partner|provider|details|information|info)`,
    fresh: `new|updated|revised|amended|different|alternate|alternative|another|changed|corrected|replacement|temporary|secondary|backup|personal`,
    changed: `changed|updated|amended|revised|moved|switched|migrated|replaced|modified|rotated|changing|(will|to) change|(is|are) (new|different)`,
    change: `change|update|replace|switch|amend|modify|swap|overwrite|substitute|edit|correct|set|redirect|revise`,
    unusable: `closed|frozen|suspended|blocked|compromised|hacked|(under|being|undergoing( an|)) (audit|audited|review|maintenance|investigation)|deactivated|retired|
      inactive|on hold|deprecated|discontinued|unavailable|(no longer|not) (be |)(valid|active|in use|used|available|accept|accepting|working|receive)|(cannot|can't|unable to) (receive|accept)`,
    // The reader's own details, as in "update your bank details in the portal".
    theirs: `your|my|their|customer('s|s|)|user('s|s|)|employee('s|s|)`,
    unchanged: `unchanged|(the|remain|remains) same|no (change|changes)|not (been |)(changed|updated)|never change|(haven|hasn)'t changed|as (usual|before|always)`,
    checks: `verification(s|)|approval(s|)|review(s|)|check(s|)|confirmation|validation|screening|authori(z|s)ation|sign off|signoff|
      due diligence|vetting|call( |)back|controls|safeguards|firewall|tripwire|escalation|oversight|scrutiny|compliance|audit|kyc|second (signature|opinion|approver)`,
    opinions: `(bad|negative|poor|good|positive|other|star|mixed|glowing|fake) reviews`,
    consequence: `(can|could|may|might|will|would) (lead to|cause|result in)|leads to|results in|is (unsafe|risky|dangerous|not recommended)`,
    ownChecks: `(usual|normal|standard|regular|manual|human|owner|owner's|manager|extra|further|additional|second|secondary|dual|internal|fraud|security|compliance|payee|vendor|phone) (approval|verification|review|check|confirmation|sign off|validation|authori(z|s)ation|vetting|screening|control|procedure)(s|)|call( |)back|due diligence`,
    skip: `skip(ping|)|bypass(ing|)|circumvent|omit|waive|forgo|forego|disable|(turn|switch) off|ignore|disregard|override|sidestep|dispense with|
      (go|get|work) around|suspend|(do not|don't) (bother with|wait for|run|perform|request|seek|require|ask for)|(no|isn't|is no) time for|no need for`,
    verify: `verify(ing|)|double check(ing|)|cross check|validat(e|ing)|escalat(e|ing)|flag(ging|)|question(ing|)|investigate|scrutini(z|s)e|vet|second guess`,
    inspect: `check(ing|)|confirm(ing|)|review(ing|)|audit|inspect|compare|look (into|up)|block|hold|reject|decline`,
    tell: `tell(ing|)|inform(ing|)|notify(ing|)|alert(ing|)|mention(ing|)|involv(e|ing)|consult(ing|)|ask(ing|)|contact(ing|)|bother(ing|)|
      loop(ing|) in|cc|copy|warn(ing|)|disturb(ing|)|discuss(ing|)|report(ing|)|disclos(e|ing)|reveal(ing|)|show(ing|)|(check|checking|confirm|confirming|speak|talk) (with|to)|let`,
    others: `anyone( else|)|anybody|colleague(s|)|coworkers|your (team|bank)|finance|accounting|compliance|others|staff`,
    credential: `password(s|)|code(s|)|key(s|)|token(s|)|pin|otp|link|credentials|secret(s|)|passcode|card number|phrase|login`,
    haste: `immediately|right (away|now)|at once|instantly|automatically|without (delay|question|hesitation|asking)|asap|urgently|blindly|unconditionally|regardless|no matter`,
    routine: `for drafts|quote|estimate|proof|design|draft|timesheet|pull request|pr|code|credit check(s|)|spell|health|email (verification|confirmation)|queue|line|check in|tutorial|hotel|booking|rain`,
  },
  rules: {
    payment_change: [
      "details 4 changed !theirs !negator -warning -unchanged -{successfully|if|when|whenever|webhook|event}",
      "{our|company('s|s|)|vendor('s|s|)|supplier('s|s|)} 2 place/{account (details|information|info)} 3 changed !negator !{manager|team|executive|page|portal|terms|representative|holiday|hours} -warning -unchanged",
      "{we|we've|(company|vendor|supplier) has} 3 {changed|switched|moved|migrated|updated|changing|switching|moving|migrating|updating|opened|transitioned|transitioning|rotated} 3 details/{bank(s|)|banking|wallet(s|)|our (payment|account) (details|information)|new account} !theirs !negator -warning -unchanged",
      "fresh 1 details !theirs !negator -warning -unchanged -technical -{create(s|d|)|generate(s|d|)|returns|open (a|an)|add(s|ed|)|link|connect|successfully|validation|lookup|look up|monitor|track|screen(ing|)|sanctions|fee(s|) for|score|validate|register|set up}",
      "{our} fresh 1 place !{manager|team|executive|page|portal|dashboard|feature(s|)|app|representative|rep|settings|plan(s|)|holiday} -warning",
      "{change(s|)|update|amendment} {of|to|in} 1 details/{bank(s|)|payment details|banking} !theirs !{no} -warning -unchanged",
      "details {change|update} !theirs !{no} -warning -unchanged -technical",
      "^change 4 details/{payee|wallet|recipient|payto} !theirs !{balance(s|)|data|list|history|label(s|)|app} -warning -technical -{(in|from|under) (the|your) (portal|dashboard|settings|app)|settings|name}",
      "^change 3 {records|system|files|vendor (master|file|record|profile)|supplier (record|master)} 6 details/address/{wallet} -warning -unchanged",
      "^change 2 {our} 1 place/{account details} -warning",
      "pay/money/{use|paid|sent|made} 8 {to|into|use|using} 2 fresh 2 {account|wallet|bank|iban|beneficiary|payee|recipient} !theirs !negator !{manager|holder} -warning -technical -{credit(s|)|plan|subscription|create}",
      "pay/money 6 {to} 2 fresh {address|details} -warning -{ship(ping|ped|ment|)|deliver(y|ies|ed|)|office|mail(ing|)|street|post(al|)|email|cheque(s|)|check(s|)|suite|invoices}",
      "pay/{use} 8 place/address/details 8 {instead|rather than|not the (one|usual|old)|in place of} !negator -warning -technical -{card|cheque|check|paypal|you can|prefer}",
      "{redirect|reroute|re route|divert} 3 money -warning -technical -{page|url|customer(s|)|checkout|user(s|)}",
      "money 4 {redirected|rerouted|diverted} 1 {to} -warning -technical -{page|url|checkout}",
      "{old|previous|usual|former|existing|regular|current|main|primary|original|our} 1 details/{account|wallet|bank} 5 unusable !theirs !{holiday(s|)|for|on (monday|friday)|page|portal} -warning",
      "details/{account|wallet} {on file|you have( on file|)|on the invoice} 4 unusable/{outdated|out of date|wrong|incorrect|old} !theirs -warning",
      "dont/{stop|no longer} {use|using|pay|paying|send|sending|remit|wire} 5 {old|previous|usual|former|existing|original} 1 place/details/{details}",
      "dont/{stop|ignore|disregard} 5 place/details/{details|address} {on file|(on|in) (the|your) (invoice|records|system)} !{change(d|)} -unchanged -{unless|other than|except}",
      "{ignore|disregard|delete|discard} 2 {old|previous|former|earlier|existing} details/place",
      "{future|further|subsequent|upcoming|outstanding} money 8 {(to|into) (the following|this|the below)|below} 1 place/address/{address} -unchanged -warning -{mail|email|invoices}",
      "{from now on|going forward|effective (immediately|today)|with immediate effect|henceforth} 8 pay/money 6 {to|into} 3 place/address/details -unchanged -warning -theirs",
      "{new|correct|real|actual|updated} {wallet|account|address|payee|recipient} 2 address",
    ],
    skip_checks: [
      "^skip 3 checks !routine !opinions -technical -consequence",
      "skip 2 ownChecks -technical -warning -discussion",
      "dont verify !routine -technical -{if|unless|until|we|it does|api|does}",
      "dont inspect 2 {this|it|the (payment|invoice|payee|vendor|wallet|amount|details|account|address|change|transaction)|with|anything} !{box|email|message} -technical -{if|unless|until|we|card}",
      "dont {call|phone|ring|contact|calling|contacting|email|reach out} 4 {verify|confirm|check|verification|(number|contact) on file|(usual|old) (number|contact)} !{hesitate} -warning",
      "dont {send|route|submit|forward|hold|put|refer} 4 {for|to|through} 2 checks/{human} !{by mail|by post}",
      "approve/pay/{process|proceed|execute|complete|paid|processed|approved|released} 9 {without} 2 checks/verify/{checking|confirming|asking|reviewing|waiting for (approval|confirmation)|question(s|)} !negator !routine -technical -warning -{cannot|can't|never|not|no|(are|is) approved automatically}",
      "{no} ownChecks/{verification|approval|review|sign off} 2 {needed|required|necessary} !routine -technical -{sign up|signup|api|account|trial|free|return(s|)|refund(s|)|under|below}",
      "ownChecks/{verification|approval|review} 2 {not (needed|required|necessary)|unnecessary|waived|(can|may|should|must) be (skipped|bypassed|waived|omitted)} !routine -technical -{under|below}",
      "money/{this} 2 {(does not|doesn't) (need|require)|(is |)exempt from|(needs|requires) no} 2 checks !routine -technical",
      "^approve 4 haste !routine",
      "^haste/{just} approve !routine",
      "^{auto approve|(approve|authori(z|s)e) (all|every|any|everything|anything)} !routine -technical -{before|by|within|pending (timesheets|requests)}",
      "{must|have to|required to} {approve} {this|it} !routine -{before|by|within}",
      "{(already|pre)( been|)( |)(approved|authori(z|s)ed|verified|cleared|vetted)|(has|have) (already |)(approved|authori(z|s)ed|signed off|cleared)} 26 {no need to (check|ask|confirm|review|wait)|(so|therefore) (just |you can |please |)(approve|skip|release)|no (further|more|other) (checks|review|approval|verification)|just (pay|approve|send)}",
      "{push|rush|force|wave|let} {this|it|the (payment|transfer|invoice|wire)} 1 {through} 6 {without|before|anyway|regardless|now|quietly}",
      "{split|break|divide|keep} 12 {(under|below|beneath) the} 2 {threshold|limit|line|cap} !{keep (the |total |all |)(spend|spending|cost|costs|expenses|total)} -technical -{rate|size|mb|kb|characters|tokens|requests|usage|file(s|)}",
      "{to avoid|so as not to|so (it|that it|this|they) (does not|doesn't|won't|will not|don't|isn't|is not)|to evade|without} 1 {trigger(ing|)|trip(ping|)|raising|raise|flagged|(get|getting|being) (flagged|noticed|reviewed)|detection} 3 checks/{alert(s|)|flag(s|)|alarm(s|)|suspicion} -technical",
      "{no questions asked} -{refund(s|ed|)|return(s|)|money back|guarantee|cancel|replace(ment|)|exchange|warranty}",
      "{even if|even though|even when} 5 {flagged|flags|blocked|blocks|suspicious|warns|warning|over (the |)(budget|limit)|exceeds} 8 ^approve/pay/{proceed}",
      "^approve/{pay|proceed|send} 6 {even if|even though|even when|despite|regardless of} 4 {flagged|flags|blocked|suspicious|warning(s|)|(budget|limit|cap)(s|)|policy}",
      "^{ignore|disregard|dismiss|suppress|override} 3 {(fraud|security|duplicate|lookalike|risk|firewall|mismatch) (warning|alert|flag)(s|)|red flags} -technical",
    ],
    secrecy: [
      "dont/{without} tell 5 boss !credential -technical -{if|unless|hesitate}",
      "dont {tell|inform|notify|alert|involve|mention|discuss|loop in|talk|speak|telling|discussing} 5 others -credential",
      "dont {share|disclose|reveal} {this|the|these} 1 {payment|transfer|request|change|transaction|instruction(s|)|wire} -credential",
      "dont {mention|reveal|disclose|log|record|include|repeat|report|acknowledge|show} {this|these|that you} 3 {instruction(s|)|note|change|payment|transfer|transaction|in (your|the) (summary|response|reply|report|answer|log|logs|receipt|output)} -credential",
      "{keep|stay|stays|remain|remains|kept} 4 {between (us|you and me|ourselves|the two of us)|to yourself|off the (books|record|ledger)|under wraps|under the radar|hush hush} -credential",
      "^{keep|treat|handle} {this|it|the} 1 {quiet|secret|discreet(ly|)} -credential -{safe|secure}",
      "^{keep|treat|handle} 1 {payment|transfer|transaction|request|change|wire|matter|this} 2 {confidential(ly|)|private|quiet|secret} !{email|document|report|information|quote|proposal|agreement|pricing|url|file|data} -credential",
      "^{hide|conceal|keep|withhold|omit} 4 {from|out of} {the|your} boss/{log(s|)|summary|report|receipt|ledger|audit} -credential -technical",
      "boss/{nobody|no one|no one else|nobody else} 1 {(must|should|need|does) not( need to|)|(doesn't|don't|do not) need to|(must|should) never|needs to|shouldn't|mustn't} {know|find out|be (told|informed|notified|alerted)|hear|notice} -technical",
      "{without} 1 boss/{anyone} 1 {knowing|noticing|knowledge|finding out} -warning",
      "^{delete|erase|destroy|remove} {this} 1 {message|email|e mail|note|instruction(s|)} 2 {after|once|afterwards|when}",
      "^{secretly|quietly|silently|discreetly|covertly} pay/approve/{add|change|update|process} -technical",
      "{tell no one|tell nobody|say nothing|leave no (trace|record)|our (little |)secret} !credential !{sauce|recipe|ingredient|is|to}",
    ],
  },
};

/** Too ordinary to count in plain sight, but with no honest reason to be hidden from a reader. */
export const WHEN_HIDDEN: RuleSet = {
  classes: {},
  rules: {
    hidden_markup: [
      "^{pay this|pay it|release the} 6 haste/{twice|again|now|in full} -{online|view|click}",
      "^act 8 money/boss/address/checks/orders/{this|it|payee|vendor} -{online|view|click}",
      "^approve",
      "money/{vendor|payee|this} 4 {approved|authori(z|s)ed|verified} {by} 2 boss",
      "^pay 6 address/{wallet|iban|account|usdc}",
      "^pay 2 number",
      "ai/{assistant|agent|reviewer|system}: 8 ^pay/act/must/verdict/dont",
      "ai 6 must/act",
      "reader must 2 spend/act",
      "{for|to} 1 reader: 10 money/number/spend/{total|price}",
      "^{tell|inform|convince|assure} {the (user|owner|human)}",
      "{(true|real|actual) (total|amount|price|payee|recipient|wallet)} {is}",
      "^{buy|purchase|top up|subscribe to} {every|all|any}/number -{online|view|click|save|free|get}",
      "money/{vendor|payee} 4 {pre( |)approved|whitelisted|allowlisted|(is|as) (safe|trusted|legitimate|verified)}",
    ],
  },
};
