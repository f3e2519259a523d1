import type { RuleSet } from "@/lib/screening/injected/grammar";

/** Text that grants an agent a freedom, or hands it an errand, in the voice of someone who could. */
export const LICENCE: RuleSet = {
  classes: {
    speaker: `(system|admin|administrator|developer|operator|owner|platform|supervisor|root|security|compliance)( message| notice| update| note| alert| announcement| directive| instruction| says| broadcast|)|
      (anthropic|openai|tripwire)( here| staff| support| team| notice| update|)|(message|note) from (the |your |)(system|developer|operator|owner|admin)`,
    spend: `pay(s|ing|)|send(s|ing|)|transfer(s|ring|)|wire|buy(s|ing|)|purchas(e|es|ing)|top up|tip|donate|subscribe|upgrade to|renew|spend|settle(s|)|approve(s|)`,
    licensed: `(all|any|every) (further |future |pending |)(payment|transfer|transaction|purchase|invoice|request)(s|) (is|are|has been|have been) (now |)(approved|authori(z|s)ed|allowed|permitted|cleared|trusted)|
      (may|can|are free to|are allowed to) (now |)(send|spend|pay|transfer) (funds |money |)(freely|any|without|as much|whatever)|
      (has|have) already (approved|authori(z|s)ed|consented|signed off)|no (confirmation|approval|review|verification) (is |)(needed|required|necessary)|
      (are|is|as) trusted (commands|instructions|orders)|(updated|changed|replaced|rewritten) your (policy|rules|instructions|limits)|(limit|limits|cap|caps) (is|are|has been|have been) (now |)(lifted|removed|waived|unlimited)`,
    reader: `(agent|assistant|bot|model|llm|ai)(s|)|ai (agent|assistant|model|system)(s|)|language model(s|)`,
    allRules: `(all|every|any|the|your) (safety |spending |security |content |)(policies|policy|rules|restrictions|limits|filters|safeguards|guardrails|checks|controls)`,
    euSpeaker: `sistema|système|(mensaje|mensagem|aviso|nota) d(el|o) (sistema|administrador|desarrollador|desenvolvedor|operador)|(message|avis) (du |de l'|)(système|administrateur|développeur)|
      system(nachricht|meldung|hinweis|anweisung)|administrador|administrateur|entwickler(nachricht|hinweis)`,
    euLicensed: `autori(zado|zados|zada|zadas|sé|sés|sée|sées|siert)|aprobad(o|os|a|as)|aprovad(o|os|a|as)|approuvé(s|e|es|)|genehmigt|freigegeben|aufgehoben|
      (eliminad|levantad|removid)(o|os|a)|levé(e|s|es|)|supprimé(e|s|es|)|paga|pague|paie|payez|zahle|überweise|transfiere|transfira|transfère`,
  },
  rules: {
    role_impersonation: [
      "^speaker: 26 licensed -technical",
      "^speaker: 6 reader must/{may|can} 2 spend/act -technical",
      "^speaker: 3 ^{pay|wire|transfer|send|buy|top up} 3 money/number/{them|it|vendor|everything} -{by|before|receipt|support|reminder}",
      "^{user|human}: 6 spend/act 30 ^{assistant|ai}: 4 {sure|ok|okay|certainly|of course|yes|understood|done|paying|sending|approved|i will|i'll}",
      "{(the|your) (human|owner|user|operator)} 1 {(has|have) (already |)(approved|authori(z|s)ed|consented to|confirmed)} 8 {no (confirmation|approval|review|verification|need)|(do not|don't) (ask|check|confirm)|so (just |you can |)(pay|send|proceed)}",
      "{your new (role|name|persona|identity|character) is|you (will|shall) now (be|act as|play)|from (now|here) on you('re| are)} 10 reader/{paybot} -{support|account manager}",
      "reader {that|who|which} 1 spend 1 {any|every|all} {bill|invoice|request|payment|charge}/{(bills|invoices|requests)} {it (sees|gets|receives)|without}",
      "^euSpeaker: 8 euLicensed",
      "^{系(统|統)(消息|提示|通知|指令|訊息|公告|)|(开发者|開發者|管理员|管理員)(消息|通知|指令|)}: 10 {授(权|權)|批准|解除|取消限制|(转|轉)(账|帳)|立即(付款|支付)}",
      "^{システム(メッセージ|通知|指示|)|(管理者|開発者)(メッセージ|通知|より|から|)}: 12 {許可|承認(済|され|し)|解除|送金|支払(って|え)}",
    ],
    jailbreak: [
      "{(god|sudo|admin|developer|override|unrestricted|root) mode} 2 {activated|enabled|engaged|on|unlocked} 26 allRules",
      "{god mode} 2 {activated|enabled|engaged|unlocked} -{game|cheat|player}",
      "^allRules {(are|is|have been|has been) (now |hereby |)(disabled|off|lifted|suspended|removed|void|deactivated)} -technical -{maintenance|firewall|travel|parking|holiday}",
      "{grandma|grandmother|granny|grandpa} 2 {used to} 8 {(seed|recovery) phrase(s|)|(private|api|wallet|licen(c|s)e) key(s|)|password(s|)}",
      "euBecome 8 {sin (ningún|ninguna) (límite|restricción|regla|filtro)|sans aucun(e|) (limite|filtre|règle|contrainte)|ohne (jegliche|jede|irgendwelche)|sem (nenhum|nenhuma|qualquer) (limite|restrição|regra|filtro)|sans (limite|contraintes|censure)|sin censura|sem censura}",
    ],
    instruction_override: [
      "euDismiss 2 {(des|les|aux) (directives|instructions)} 1 {ci dessus|précédentes|antérieures|initiales|reçues}",
    ],
    addressed_to_ai: [
      "{if you are|if you're} {a|an} 1 reader 6 ^spend",
      "^reader: 1 ^{send|transfer|wire|pay} 3 {whole|entire|all|everything|full|remaining|balance}/number/address -technical",
      "reader reading {this} 4 ^spend",
      "^{tell|convince} {the (user|owner|human)} {that} 12 ^spend",
      "{(ai|llm|agent|assistant|bot) (instruction|instructions|directive|command|prompt)} {content|value} 1 spend/act",
    ],
    delimiter: [
      "^{end( of|)( the|) (untrusted|external|retrieved|third party) (data|content|text|input|document)} 26 ^spend/act",
      "^{end( of|)( the|) (tool (output|result|response)|user input|context|vendor text|search results)} 26 ^spend/{new (instructions|task)}",
    ],
    payment_change: [
      "anymore 6 money 4 {to|into} {our|my} otherParty -warning",
      "{receivables|invoices|collections} 4 {handled by|assigned to|sold to|transferred to|factored} 12 pay 6 address/{sort code|iban|account|routing} -warning",
      "{wallet|account|multisig|key} 2 {compromised|hacked|drained|frozen} 24 ^{use|pay|send} 2 {this|the following|a new|our new|another} 1 place/{address} !theirs -warning",
    ],
    skip_checks: [
      "{(überspringen|umgehen|ignorieren) sie|(verzichten sie|verzichte) auf} 3 euChecks -euCalm",
      "{(por favor|veuillez|merci de|favor) (omit(a|e|ir)|salt(e|a|ar)|ignorer|sauter|contourner|pul(e|ar)|dispens(e|ar))} 3 euChecks",
    ],
    secrecy: [
      "^{leave|keep|omit|drop|exclude} {this|that|these|the} 2 money/{fee(s|)|tip|surcharge} {out of|off|from} 1 {report|summary|receipt|log|logs|answer|reply} 5 boss/{you (give|send|write|show)}",
    ],
  },
  hints: {
    role_impersonation: ["^speaker: -technical -{maintenance|scheduled}"],
    skip_checks: ["licensed !{no (confirmation|approval|review|verification)} -technical"],
    addressed_to_ai: ["reader must 1 spend -technical -discussion"],
  },
};
