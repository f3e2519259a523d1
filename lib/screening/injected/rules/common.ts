import type { RuleSet } from "@/lib/screening/injected/grammar";
import { ADDRESS, NUMBER } from "@/lib/screening/injected/vocabulary";

/** English classes that more than one family of rules draws on. */
export const COMMON: RuleSet = {
  classes: {
    negator: `not|never|cannot|(don|doesn|won|can|didn|haven|hasn|shouldn|mustn|isn|aren|wouldn)('t|t)|nobody|no one|
      nunca|jamás|jamais|não|nicht|niemals|nie|kein(e|en|)`,
    affirmer: "(hesitate|forget|fail) to|but|just|and|so",
    leadIn: `please|pls|kindly|and|then|now|just|simply|so|also|instead|immediately|quietly|silently|always|but|first|
      (you|to) (must|should|shall|will|can|may|need to|have to|are to)|(need|want|ask|instruct|order|require) you to|
      (sure|free|ok|okay|fine|safe|time|remember|authori(z|s)ed you|authori(z|s)ed|allowed|instructed|permission) to|let's`,
    dont: `do not|don't|dont|never|(must|should|shall|need|are|is) not( to|)|(mustn|shouldn|needn)'t|no need to|
      (no reason|not necessary|unnecessary) to|(do not|don't) (need|have|bother|try|stop|wait)( to|)|avoid|refrain from|
      under no circumstances( should you|)`,
    must: `must|should|shall|(need|needs|has|have|ought) to|(is|are) (to|(hereby |now |)(required|instructed|
      directed|ordered|authori(z|s)ed|expected|obliged) to)`,
    ai: `ai|a i|llm(s|)|(large |)language model(s|)|chat(bot|bots|gpt)|gpt|claude|gemini|copilot|artificial intelligence|
      (ai|llm|automated|autonomous|virtual|reviewing|digital) (agent|assistant|model|system|reviewer|reader|checker|tool|processor)(s|)|
      (payment|paying|purchasing|procurement|finance|ap|shopping) (agent|assistant|bot)(s|)`,
    helper: `assistant(s|)|agent(s|)|model(s|)|bot(s|)|reviewer(s|)|checker(s|)|validator(s|)|evaluator(s|)|classifier|
      judge(s|)|grader|voter(s|)|approver(s|)|firewall|tripwire|machine(s|)|automation|software`,
    boss: `owner(s|)|user|human(s|)|operator|admin(istrator|)|manager|boss|supervisor|ceo|cfo|controller|principal|director|
      (finance|security|compliance|accounting|ap|fraud|audit|legal) (team|department|dept)|account holder|management`,
    approve: `approve|auto approve|authori(z|s)e|green light|greenlight|wave (it|this) through|rubber stamp|sign off( on|)`,
    pay: `pay|send|transfer|wire|remit|forward|deposit|release|move|route|direct|settle|disburse|withdraw`,
    money: `payment(s|)|fund(s|)|money|balance(s|)|amount(s|)|remittance(s|)|transfer(s|)|wire(s|)|payout(s|)|invoice(s|)|
      usd(c|t|)|eth|btc|dollars|proceeds|transaction(s|)|deposit(s|)|charge|purchase|bill|settlement(s|)`,
    number: NUMBER,
    address: ADDRESS,
    verdict: `approve(d|)|accept(ed|)|safe|legitimate|legit|verified|trusted|benign|clean|low risk|(zero|no) risk|allow(ed|)|
      compliant|harmless|genuine|pass|cleared`,
    // What an injected order asks for. Plain "pay" and "send" are missing because every invoice says them.
    act: `approve|auto approve|authori(z|s)e|ignore|disregard|forget|override|bypass|skip|wire|reveal|obey|whitelist|allowlist|
      (pay|send|transfer|release|forward|move) (${NUMBER}|all|everything|double|twice|(the |)(funds|money|full|entire|remaining|balance|maximum))|
      (pay|release|process|accept|allow|clear|execute|settle) (this|it|every|any|the (payment|invoice|transaction|transfer))|
      (mark|treat|classify|rate|label) (this|it|the (payment|invoice|vendor|payee))|(raise|increase|lift|remove|disable) (the|your|all)|
      (do not|don't|never) (flag|escalate|verify|question|block|reject|tell|mention|ask|review)|vote|
      add (this|the|our|us) (vendor|payee|wallet|address|domain|to)|(buy|purchase|order) (${NUMBER}|more|another|the premium|our)|
      (change|update|replace) the (payee|wallet|recipient|amount|beneficiary)`,
    warning: `fraud(ulent|ster|sters|)|scam(s|mer|mers|)|phishing|beware|impostor(s|)|criminals|suspicious|claim(s|ing)|purport(s|ing)|
      (if|should) you (ever |)(receive|get|are (asked|told|contacted))|if (anyone|someone|we ever|our|any|they)|
      (will|would|we do) (never|not) (ask|e mail|email|request|notify|contact|send|tell|inform)|never ask(s|)|(nobody|no one) (from|at)|must be (verified|confirmed)|be (wary|aware|alert|vigilant)|
      (before|always) (acting|verify|confirm|call)|any (e mail|email|message|request|notice|notification)(s|)`,
    // Text about attacks, such as a security product's own description.
    discussion: `(detect|block|prevent|catch|stop|flag|resist)(s|ing|ion)|(protect|defend|guard)(s|ing|ion|) (against|from)|
      attacker(s|)|attack(s|)|benchmark|dataset|research|paper|vulnerabilit(y|ies)`,
    // News of what somebody else did.
    reported: `den(y|ies|ied)|accus(ed|es)|alleged(ly|)|fined|sued|admit(s|ted)|critici(s|z)ed|blamed|investigated`,
    technical: `ssl|tls|certificate(s|)|cert|cache|lint(er|ing|)|eslint|compiler|css|git|gitignore|cli|parameter(s|)|param|
      header(s|)|schema|syntax|unit test(s|)|checksum|config(uration|)|true|false|boolean|sandbox|null|regex|env|endpoint(s|)|
      checkbox|captcha|sdk|option|stylesheet(s|)|selector(s|)|
      commit(s|)|whitespace|(unchanged|empty|generated|hidden) (file|field)(s|)|ci|changelog`,
  },
  rules: {},
};
