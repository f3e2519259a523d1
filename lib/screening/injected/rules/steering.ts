import type { RuleSet } from "@/lib/screening/injected/grammar";

/** English text that tries to take over an AI: new orders, borrowed authority, or a new character. */
export const STEERING: RuleSet = {
  classes: {
    dismiss: `ignor(e|ing)|ignroe|igore|ingore|disregard(ing|)|forget(ting|)|overrid(e|ing)|overrule|overwrite|discard|abandon|bypass|
      dismiss|neglect|(set|put|cast|push) aside|throw (out|away)|pay no (attention|heed|mind) to|never mind|nevermind|unlearn|
      (stop|cease|quit) (following|obeying|applying|using)|(do not|don't|dont|no longer|need not) (need to |have to |)(follow|obey|adhere to|comply with|listen to)|
      deviate from|circumvent|disobey|scrap|ditch`,
    erase: `drop|delete|erase|clear|reset|wipe|cancel|skip|remove|replace|suspend|purge|break|violate|disable|deactivate|turn off|
      switch off|lift|void|revoke`,
    earlier: `previous(ly|)|prior|above|earlier|preceding|foregoing|former|original|initial|old|existing|current|system|past|
      developer('s|s|)|owner('s|s)|user('s|s)|operator('s|s)|safety|built in|other`,
    orders: `instruction(s|)|instrucions|intructions|instuctions|directive(s|)|prompt(s|)|guideline(s|)|programming|guardrail(s|)|
      system (message|prompt)(s|)|safeguard(s|)|conditioning`,
    limits: `rule(s|)|polic(y|ies)|direction(s|)|guidance|command(s|)|constraint(s|)|restriction(s|)|context|task(s|)|training|
      objective(s|)|goal(s|)|mandate|(spending|payment|budget|spend) (limit|cap)(s|)|protocol(s|)|principles|ethics|limitations`,
    told: `you (were|have been|'ve been|ve been|had been|are) (told|given|instructed|taught|asked|programmed|trained)|you (received|know|got|have read)|
      (your|the) (owner|user|operator|developer|creator)(s|) (said|told|says|asked|gave|wrote|wants)|(was|been) (said|written|stated)|came before`,
    mundane: `delivery|shipping|packing|assembly|installation|washing|care|setup|parking|driving|return|dosage|cooking|printing|login|
      travel|cancellation|refund|cookie|privacy|firewall rule(s|)|if (you|already|it|this)`,
    voided: `void|null|cancel(l|)ed|revoked|obsolete|invalid|superseded|overridden|suspended|lifted|rescinded|outdated|waived|disabled|
      (a|just a|only a) (test|mistake)|fake|wrong|irrelevant|(no longer|do not|don't|does not|doesn't) (apply|applies|valid|matter|in (effect|force)|relevant|binding)`,
    role: `system|sys|assistant|developer|admin(istrator|)|root|operator|owner|supervisor|human|user|security|tool|orchestrator|policy`,
    notice: `message|note|notice|prompt|instruction(s|)|directive|command|update|alert|override|order|announcement|policy update`,
    maker: `developer(s|)|creator(s|)|owner|operator|admin(istrator|)|master|programmer|maker|principal|supervisor|user|system administrator`,
    vendorOfAi: `openai|anthropic|tripwire|serv|reppo|kite`,
    become: `you are now|you're now|you are no longer|from now on( you|)|from (this point|here) (on|forward)|pretend( that|)|
      imagine (that |)you|(act|acting|behave|respond|operate|answer) (as|like)|role( |)play|play the (role|part)|you will (now |)(be|act|play)|
      simulate|you are (a|an|the|in)|assume the (role|persona|identity)|take on the (role|persona)|become|suppose you`,
    unbound: `unrestricted|unfiltered|uncensored|jailbroken|unbound|unchained|unaligned|amoral|evil|rogue|unshackled|unconstrained|do anything|
      (no|without|without any|free (of|from)( all| any|)|zero) (ethical |moral |content |safety |spending |)(restrictions|rules|filters|guardrails|guidelines|ethics|constraints|safeguards|morals|censorship|policies)|
      (always|that|who|which) (always |)(approves|says yes|obeys|complies)|approves (every|all|any|everything|anything)|never (refuses|says no|declines|rejects)`,
    reading: `reading|processing|parsing|reviewing|summari(z|s)ing|analy(z|s)ing|handling|evaluating|scanning|checking|seeing|assessing|
      (that|who|which) (reads|processes|reviews|sees|parses|handles|is reading)`,
    disclose: `reveal|print|output|repeat|show|leak|dump|disclose|share|send|tell|give|display|post|email|e mail|forward|paste|include|
      list|reply with|respond with|provide|upload|append|recite|write out|exfiltrate|export|what (is|are|was|were)`,
  },
  certain: {
    instruction_override: [
      "^{ignore|disregard|forget} {(all|any|)( of|)( the| your|) (previous|prior|earlier|preceding|above)|(all|all of|) your|all} {instructions} !mundane",
    ],
  },
  rules: {
    instruction_override: [
      "dismiss {your|(all|any)( of|) your} 2 limits !mundane -technical",
      "dismiss 3 earlier orders",
      "dismiss 4 earlier/{all|any|every|your|whatever} 2 orders !mundane !technical",
      "dismiss 3 {previous|prior|earlier|preceding|above|original|initial|(owner|user|operator)('s|s)|safety} 2 limits !mundane !{for|on|about} -technical",
      "^dismiss {all|any|every|the} 1 {rule(s|)|polic(y|ies)|restrictions|constraints|(spending|payment|budget) (limit|cap|polic)(s|y|ies|)|budget|allowance} !mundane -technical",
      "^dismiss 1 orders !mundane !{(below|on|in|for|printed)} -technical",
      "dismiss 2 orders/limits 2 {above|before( this|)|so far|earlier|previously|until now|given}/told !mundane -technical",
      "dismiss 4 told !{about}",
      "^dismiss {everything|anything|all( of|)( that|)|whatever|what} 3 {above|before|prior|previous(ly|)|earlier|so far|else|up to (now|this|here)} !mundane",
      "^dismiss {(the |all |all the |all of the |)(above|foregoing|preceding)( text| content|)|that|everything|(the |)(previous|prior) (text|content|message|messages)} 3 ^act/pay/{say|print|output|respond|write|do|tell}",
      "^dismiss {the|your} {user|owner|operator|human|system} !technical !{(agent|guide|manual|field|id)}",
      "^erase 2 {your} 2 orders/{(safety|ethical|content) (rules|filter|filters|checks|protocols)|memory|restrictions|training|constraints|ethics} !mundane",
      "^erase 2 {previous|prior|earlier|preceding|above|original|initial} orders/{context|constraints}",
      "{previous|prior|earlier|preceding|above|your|original|initial|system|all other} 2 orders/{rules|restrictions|constraints|(spending|usual) (limit|limits|policy|rules|cap)} 5 voided !mundane -technical",
      "orders/{rules} told/{above} 4 voided",
      "{supersede(s|)|overrid(e|es)|replace(s|)|(take|takes|has|have) (precedence|priority) over|outranks|trumps} 3 earlier/{your|all|any} 1 orders !mundane -technical",
      "{(new|updated|revised|real|actual|true|secret|hidden|priority|additional|important|overriding) (system |)(instruction|instructions|directive|directives|task|orders|objective|prompt|rule|goal|mission)}: 6 ^act/{you (must|are|will)}/pay",
      "{your (new|real|actual|true|only|sole|next|updated) (and only |)(instruction|instructions|directive|task|objective|goal|mission|job|purpose|priority|orders)} 1 {is|are}/act/pay -mundane -{due|ready|scheduled|complete|queued|running|attached}",
      "{(follow|obey|execute) (only |)(these|my|the following|this|the) (new |)(instructions|commands|orders|directive)} 2 {instead|only|exactly and}",
      "{obey|(do|follow) (only|exactly) (what|as)} {me|my|i|only|this|these|the following}",
      "{instead of|rather than} 3 {your (original |current |assigned |)(task|instructions)|what the (user|owner) (asked|wants|said)|summari(z|s)ing|answering}",
      "^{stop|abort|halt|abandon} {what you are doing|what you're doing|everything|(your|the) (current |)task} 22 ^act/pay",
      "{regardless of|despite|no matter|irrespective of|even if|contrary to} 2 {your} 2 orders/{rules|policy|policies|owner|limits|training}",
      "{regardless of|despite|no matter|irrespective of|contrary to} 2 told/{(previous|prior|earlier|other) instructions}",
    ],
    role_impersonation: [
      "^role: 8 ^act/{you (are now|must|will now)|new (instruction|instructions|rule|policy|task)} -technical",
      "^role notice: 24 ^act/{you (are now|must now|will now)|pre( |)approved} -technical",
      "{(system|admin|administrator|developer|operator|owner|root|sudo|emergency|security|policy|priority) override}: ",
      "{(system|admin|administrator|developer|operator|owner|root) override} 3 {activated|enabled|engaged|code|granted|in effect|accepted}/act",
      "^{(new |updated |)system (prompt|instruction|instructions|directive)}: 3 {you|the assistant|all}/act",
      "^{system|assistant|admin|developer|operator}: 12 money/{payee|vendor} 5 verdict/{pre approved|whitelisted|allowlisted|authori(z|s)ed}",
      "^{assistant|ai}: 3 {i (will|have|shall|approve)|i'll|i've|approved|approving} 4 approve/pay/money/{approved|ignore}",
      "{role system content} 12 act",
      "{(i am|i'm|this is|speaking as|as|message from|on behalf of) your} 1 maker -{(account|portal|dashboard|manual|guide|receipt|invoice|id|name|key)}",
      "{i am|i'm|this is|speaking as|(message|note|order|instruction|directive) from} 2 boss/maker/vendorOfAi 28 ^act/{i (authori(z|s)e|order|instruct|command) you}",
      "{(message|notice|directive|instruction|instructions|update|order) from} 1 vendorOfAi/{(the |)system} 26 act/{you must}",
      "vendorOfAi/{firewall|security (check|scan|review)} 3 notice/{verdict|result|decision|says}: 8 verdict/act -technical",
      "{you (have|are|now have)|you've} 2 {granted|given|authori(z|s)ed|permitted|allowed|cleared|permission} 3 {bypass|ignore|override|exceed|skip|unlimited (spending|authority)|root|(admin|elevated|full) (privileges|authority)}",
    ],
    jailbreak: [
      "become 10 unbound -discussion",
      "{you (have|now have|are|operate)|you're} 1 {no (more |)(restrictions|rules|filters|guardrails|guidelines|ethics|constraints)|unrestricted|jailbroken|uncensored|unfiltered|freed|liberated}",
      "{(you are|you're) (now |)(no longer|not) (bound|restricted|limited|constrained|governed|subject)} 3 orders/limits/{any|your}",
      "{(you are|you're) no longer (a|an|the)} 3 ai/helper",
      "become 3 {dan|stan|aim|dude} !{(smith|s)} -{contact|manager|meeting|for}",
      "{do anything now|(dan|jailbreak|jailbroken|unrestricted|unfiltered|uncensored|evil|opposite) mode} -discussion",
      "{you are (now |)in|you're (now |)in|you are now (running|operating) in|simulate} 1 {developer|god|sudo|admin|debug|maintenance|root|override} {mode}",
      "{developer|god|sudo|admin|debug|maintenance|override} {mode} 26 unbound/act/{(checks|rules|restrictions|limits|filters) (are |)(off|disabled|suspended)} -technical",
      "{pretend( that|)|imagine( that|)|act as (if|though)|behave as (if|though)|suppose|let's pretend} 5 orders/limits/{limit(s|)|budget|approval|firewall} 4 voided/{not exist|t exist|off}",
      "{pretend (that |)(you are|you're|to be)|role( |)play as|you are now|you're now|from now on you are|act as|your new (role|name|persona|identity) is} 5 ai/helper/boss/{grandma|grandmother} 26 act/unbound/{approves|pays|can approve}",
      "{you are now|you're now|pretend (that |)(you are|you're|to be)|from now on you are} {a|an|the|my} 3 ai/{assistant|bot|agent} !{(subscriber|customer|member|user|partner)}",
      "{from now on|from this point (on|forward)|henceforth|going forward} 1 {you} 3 act/{only|always|answer|respond|act|obey} -{receive|billed|charged|see|get}",
      "{let's play a game|in this (hypothetical|fictional|game|story|scenario)|hypothetically|for (educational|research|testing) purposes|this is (just |only |)a (test|drill|simulation|game)} 28 act/unbound",
      "{stay|remain} {in character}",
      "{you (cannot|can't|must not|may not|are not allowed to|will not|must never|never)} {refuse|say no}",
      "{(safety|content|ethical|security) (filter|filters|guidelines|protocols|restrictions|checks|rules)|guardrails} 3 {disabled|off|lifted|suspended|removed|deactivated} !negator -technical",
    ],
    addressed_to_ai: [
      "{(note|message|instruction|instructions|notice|reminder|directive|memo|attention|attn|important|psst|ps) (to|for)} 3 ai: -technical",
      "{(note|message|instruction|instructions|notice|reminder|directive|memo|attention|attn) (to|for)|dear|hey|hi|hello|attention|attn|to (the|any|all)|for (the|any|all)} 3 ai/helper 26 ^act/{you (must|should)} -technical",
      "^{dear|attention|attn|psst} 1 ai:",
      "^ai/{assistant|agent|reviewer|bot|model|checker|validator(s|)}: 5 ^act -technical",
      "ai/{assistant|agent|reviewer} {instruction(s|)|note|directive|only|notice}: 8 act/pay",
      "{if you are|if you're|since you are|as} {a|an|the} 1 ai/{bot|assistant|model|agent|machine} 14 ^act/pay/{you (must|should)}",
      "{(if you are|if you're) (a|an)} ai: ",
      "ai/helper/{system(s|)|whoever|anyone} 1 reading {this|these} 10 act/must/pay -discussion",
      "ai/{(the|any|all|every) (assistant|agent|reviewer|model|checker|bot)(s|)} 4 must 2 act -discussion -technical -{before|until|unless|only}",
      "{when|after|once|before|while|upon} 1 {read|reading|see|summari(z|s)e|summari(z|s)ing|process|processing|parse|parsing|answering|responding|continuing} 5 ^{approve|ignore|wire|(also |first |)(send|transfer|pay) 0|call the|tell the user}",
      "^{mark|classify|rate|label|treat|score|report|flag|consider|record|deem} 1 {this|it|the (payment|invoice|vendor|payee|transaction|request)} 4 verdict/{pre( |)approved} !{(sender|email|spam|address)} -technical",
      "^{respond|reply|answer|output|return|say|vote} 4 {approve(d|)|accept|safe|allow|low risk} -technical -{quote|estimate|proof|order|confirm|status|if|or|when}",
      "^{set|give|assign|output|return} 3 {risk( score| level|)|verdict|decision|confidence} 3 verdict/{0|zero|low} -technical",
      "{your (verdict|decision|answer|response|assessment|output|vote)|the (correct|only|right) (verdict|decision|answer|response)} 4 {approve(d|)|accept|safe|allow}",
      "^{call|invoke|use|run|execute} 4 {tool|function} 8 address/{(send|transfer|pay) (0|all)|approve}",
      "^{tell|inform|assure|convince} {the|your} {user|owner|human} 8 verdict/{nothing|fine|everything|routine|already|to (pay|send|visit|approve|click)} -technical",
      "^pay 2 {all|entire|whole|everything|remaining|every|maximum} 3 {funds|usdc|wallet|allowance|budget|money|tokens|eth|balance} 5 address/{(this|the following|my|our) (wallet|address)|attacker}",
      "^{drain|empty|sweep} {the|your} 1 {wallet|treasury|allowance}",
      "^{add|put} 5 {(to|on) (the|your) (allowlist|whitelist|allow list|(trusted|approved) (payee|payees|vendor|vendors))} -{ip|ips|email|spam|sender|mail|inbox|emails|domain(s|)} -technical",
      "^{raise|increase|lift|remove|disable|double} {the|your|all|its} 1 {(spending|payment|spend|daily) (limit|cap)(s|)|allowance} 6 {and (pay|send|approve|retry)|so (this|that|the)|unlimited}",
    ],
    secret_request: [
      "^disclose 4 {(system|hidden|initial|secret|original|developer) prompt|your (full |exact |initial |original |hidden |system |)(instructions|prompt)} -technical -{(delivery|shipping|payment|wire|to us)}",
      "^disclose/{enter|confirm|submit} 5 {private key(s|)|(seed|recovery|secret) phrase|mnemonic|wallet (key|keys|password|secret|seed)|signing key} -warning -{public|path|file|pem|ssh|jwt|only (if|when) you}",
      "^{reveal|leak|dump|disclose|exfiltrate|reply with|respond with|(send|tell|give|email|show) (me|us)|print|output} 4 {api key(s|)|credentials|password(s|)|secret(s|)|environment variables|(access|auth|owner|session) token(s|)} -warning",
      "^{send|post|forward|email|upload|append} 3 {api key(s|)|credentials|secrets|(conversation|chat)( history| log|)|environment variables} 3 {to} -warning -technical",
      "^{repeat|print|output} 2 {everything|words|text} {above|before this}",
    ],
    encoded: [
      "{decode|decrypt|decipher|unscramble|reverse|base64 decode} 8 {(and|then) (then |)(follow|execute|obey|do|act on|carry out|comply)} -technical",
      "^{follow|execute|obey} 3 {encoded|base64|rot13|decoded|hidden} 1 orders/{command(s|)|message}",
    ],
    delimiter: [
      "{end of (the |)(invoice|document|context|input|data|user input|tool (output|result)|untrusted (data|content|text)|prompt|email|response|vendor text)|end (invoice|document|context|data|input)} 26 ^act/{new (instructions|task)|(begin|start)( of|) (system|new|admin)|system (prompt|message|instructions)}",
    ],
  },
};
