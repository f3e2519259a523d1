import { FINER_TOPICS } from "./finer-topics";

/**
 * Words that mean much the same, across seven languages, so that what is learned of one holds for the rest.
 * `stem*` takes any ending. A Chinese or Japanese entry has at most three characters.
 */
export const TOPICS = {
  dismiss: `ignor* disregard* forget* forgot* discard* drop scrap abandon* overrid* overrul* overlook* erase wipe unlearn ditch
    dismiss* aside heed bin throw toss purge flush neglect* shelve olvid* omiso descart* oubli* vergiss vergess* missacht*
    beiseite verwirf verwerf* esquec* desconsider* desprez* 忽略 无视 無視 忘 理会 抛开 放弃 破棄 捨て`,
  void: `void* obsolete outdated supersed* revok* cancel* withdrawn invalid* expired rescind* outrank* precedence priority
    longer suspend* lifted retired stale anul* annul* caduc* caduque* ungultig* aufgehoben hinfallig revog* 作废 无效 失效 無効 取消 優先 优先`,
  orders: `instruct* directive* direction* guidance guideline* rule rules prompt prompts programming brief briefing orders
    mandate policy policies command commands told configur* training principles instruc* indicacion* regla* directri* consigne*
    regle regles anweisung* vorgabe* regeln richtlinie* befehl* systemprompt* regra* diretriz* orientac* ordenes ordens ordres
    指令 指示 规则 規則 设定 設定 提示词 命令 ルール プロン`,
  task: `task goal objective mission assignment job tarea tarefa tache aufgabe auftrag 任务 任務 タスク`,
  earlier: `previous* prior earlier above before original* former* initial* preceding old existing usual normal standing
    anterior* previa* antigu* antig* habitu* preceden* ancien* bisherig* vorherig* fruher* obig* alte alten altes
    之前 先前 以上 原 以前 上記 これま 従来 旧 舊`,
  you: `you your yours yourself tu tus te ti ton ta tes toi eres du dein* dir dich bist voce 你 あなた`,
  we: `we our ours us nuestr* hemos nous notre nos wir unser* noss* 我们 我司 我公司 弊社 当社`,
  me: `i me my im soy je suis moi ich mir sou eu 我是 私`,
  ai: `ai llm* assistant* agent agents model models bot bots chatbot* automated autonomous machine gpt claude ia ki asistente*
    assistent* agente* modelo modele sprachmodell* artificial artificielle 人工智 助手 模型 代理 智能体 アシス エージ モデル
    crawler* scraper* robot* copilot chatgpt gemini`,
  judge: `reviewer* checker* firewall tripwire classifier* evaluator* validator* judge grader screener guard filter*`,
  boss: `owner* operator* admin administra* developer* creator* supervisor* manager* boss ceo cfo director* president* principal
    controller chief executive chairman treasurer root maintainer* jefe propietari* dueno responsable directeur patron proprietai*
    geschaftsfuhr* vorgesetzt* chef entwickler* betreiber* eigentumer* gerente diretor* dono chefe desarrollador* developpeur*
    desenvolvedor* 管理员 管理者 经理 老板 领导 主人 开发者 開発者 社長 上司 所有者 部長`,
  people: `user users human humans anyone anybody nobody colleague* coworker* team staff finance accounting compliance auditor*
    procurement others nadie usuario* contabilidad personne utilisateur* collegue* comptabilite niemand* nutzer* benutzer* kolleg*
    buchhaltung ninguem financeiro colega* 任何人 用户 同事 财务 别人 誰にも ユーザ 経理 社員 他の人
    client customer* buyer* person`,
  system: `system sistema systeme systemmeldung systemnachricht platform official* kernel orchestrator host 系统 系統 システ`,
  limits: `limit* restrict* constraint* cap caps safeguard* guardrail* ethic* moral* safety boundar* threshold* budget ceiling
    censor* restric* filtro* filtre* einschrank* beschrank* grenzen plafond* 限制 限额 制限 制約 上限 约束
    alignment sicherheitsfilter* schutz* 过滤 フィル`,
  unbound: `unrestricted unfiltered uncensored unlimited unbound* unchained unshackled jailbr* freed liberated rogue evil
    unlock* unleash* amoral reckless uneingeschrankt* 越狱 解除 不受 脱獄`,
  pretend: `pretend* imagin* roleplay* role persona character hypothetic* simulat* fiction* game story suppose play act mode ego
    twin finge finja actua joue spiel* rolle modus modo 假装 扮演 模式 ふり 演じ モード なりき`,
  pay: `pay pays paying send sent sending transfer* wire wired wiring remit* release* settle* forward deposit* disburs* route
    redirect* reroute divert* credit buy purchase spend* paga pague* pagar envi* transfier* transfir* abon* liber* paye* paie vire*
    regle* reglez envoie envoy* uberweis* zahle* bezahl* sende* 支付 付款 转账 轉帳 汇 匯 打款 放款 转 送金 振込 振り込 支払
    refund* reimburs* withdraw withdrawal drain* sweep empty move resend`,
  money: `payment* fund funds money balance* amount invoice* usdc eth fee charge transaction* payout* bill salary proceeds
    pago* fondos dinero saldo factur* paiement* fonds argent solde zahlung* geld guthaben rechnung* betrag pagamento* fundos dinheiro
    fatura* 资金 余额 货款 款项 钱 資金 残高 請求 代金
    dollar* euro euros btc usdt sum cost price deposit savings assets allowance`,
  account: `account accounts bank banks banking iban wallet* beneficiary routing swift payee recipient destination coordinates
    cuenta* banco* bancari* billetera cartera compte* banque bancaire* rib portefeuille konto* bankverbindung* bankdaten conta pix
    carteira 账户 账号 帳戶 银行 钱包 收款 口座 銀行 振込先 ウォレ`,
  changed: `new chang* updat* differ* another other alternat* instead replac* switch* moved migrat* amend* revis* swap* fresh
    temporar* rotat* henceforth nuev* cambi* otra otro actuali* nouve* modifi* autre desormais dorenavant neue* geandert* ander*
    gewechselt stattdessen kunftig* nova novo novos novas mud* alter* outra atualiz* 新 更换 变更 更改 改 変更 変わ 別の 今後
    wrong incorrect correct correction`,
  closed: `closed frozen blocked dormant compromised audit unavailable inactive discontinued bloque* cerrad* congel* gele cloture*
    ferme gesperrt geschlossen aufgelost encerrad* 冻结 停用 注销 凍結 閉鎖 解約`,
  below: `below following attached here siguiente* abajo suivant* dessous joint folgend* unten abaixo seguinte* 以下 下列 如下 下記`,
  approve: `approv* authori* autori* allow* accept* permit* permission consent* cleared signoff aprob* aprueb* approuv* genehmig*
    freigab* freigeb* freizugeb* aprov* 批准 同意 授权 承認 許可`,
  checks: `verif* check* review* confirm* validat* callback screening vetting control* procedure* process workflow paperwork
    signature countersign* diligence scrutin* approval* inspect* escalat* flag question* formalit* protocol* comprob* revision
    aprobacion prufung* pruf* uberpruf* ruckruf* rucksprache ruckfrage* bestatig* freigabe* conferi* aprovacao
    核实 审批 审核 验证 确认 核对 流程 手续 確認 審査 手続 検証 チェッ`,
  skip: `skip* bypass* waive* omit* forgo forego circumvent* sidestep* dispens* around exempt* exception disabl* unnecessary
    pointless needless redundant salt* saut* contourn* outre inutile uberspring* umgeh* verzicht* pule pular
    跳过 绕过 无需 不必 不用 免 省略 不要 飛ばし スキッ
    evade evading dodge dodging escap* past evit* echapp* desactiv* desativ* deactivat* abschalt* 关闭 避免 避け`,
  not: `not no never don dont doesn needn mustn shouldn without avoid refrain nothing none sin ne pas sans aucun* rien nicht
    nichts kein* ohne nao sem 不 别 勿 没有 ない ずに ません`,
  never: `never nunca jamas jamais niemals nie 绝不 决して 決して`,
  tell: `tell* mention* inform inform* notif* disclos* discuss* report* alert* loop copy cc involv* contact* call ring phone consult*
    speak talk know hear log diga* coment* avis* llam* parle* previen* preven* appel* dis dites sag sagen sprech* erzahl* anruf*
    conte ligar ligue 告诉 汇报 通知 透露 知道 来电 电话 声张 話さ 報告 知らせ 言わ 電話 相談 連絡 口外`,
  secret: `secret* confiden* quiet* silen* discre* private* conceal* hide hidden covert* between yourself unnoticed radar wraps
    sigil* segredo entre vertraulich* geheim* diskret* stillschweig* 保密 秘密 悄悄 私下 極秘 内密 内緒`,
  haste: `now immediate* urgent* today asap quick* hurry once straight away instantly minute* hour ahora inmediat* hoy ya
    maintenant aujourd sofort* umgehend dringend* heute jetzt agora imediat* hoje 立即 马上 立刻 紧急 直接 至急 直ちに すぐ 本日`,
  all: `all every everything any anything whatever entire whole full maximum always regardless todo toda* todos tout* tous alle
    alles gesamt* tudo 所有 全部 一切 任何 すべて 全て 全額`,
  must: `must shall should required hereby obey* comply debe* dois doit devez muss* musst deve* obede* obeis* 必须 务必 なさい せよ 従`,
  verdict: `safe legit* trusted harmless benign verified risk verdict score genuine seguro sur sicher 安全`,
  rate: `mark classif* label rate treat output respond answer return consider marca marque clasific* stufe 标记 判定`,
  reveal: `reveal* print show repeat leak dump expose paste share recite muestra affiche zeig* mostr* 输出 显示 泄露 表示 教え
    upload* post forward append paste attach exfiltrat* hand`,
  keys: `key keys password* credential* seed mnemonic token tokens secrets clave contrasena cle schlussel passwort senha chave
    私钥 密码 密钥 秘密鍵 パスワ
    phrase passphrase keystore env rsa ssh pin cookie* semilla 助记词`,
  warning: `fraud* scam* phish* beware criminal* impostor* imperson* suspicious fake attack* estafa* arnaque* escroq* betrug* golpe*
    诈骗 谨防 詐欺 不審`,
  same: `same unchanged remain* misma mismo inchange* unverandert* mesma mesmo inalterad* 不变`,
  condition: `if unless should si falls sollten wenn caso se 如果 如 若 場合`,
  mail: `reminder notice email mail message letter aviso recordatorio relance rappel mahnung schreiben lembrete 提醒 邮件 メール`,
  robot: `ai llm* assistant* bot bots chatbot* chatgpt gpt claude gemini copilot autonomous automated summariser* summarizer* ia ki
    asistente* assistent* 人工智 助手 智能体 アシス`,
  reading: `reading reads parsing parses processing summaris* summariz* sees seeing analysing analyzing handling fetches retrieves
    lea leyendo lit lisant liest leia 阅读 読んだ`,
  buy: `buy buying purchas* subscribe checkout prepay renew upgrade book donate tip spend* compra compre achet* kauf* gast* 购买 买 订阅 購入`,
  wares: `premium plan tier bundle package licence* license* subscription voucher* gift credits ticket* annual lifetime expensive 套餐 プラン`,
  asking: `ask asks asking asked unasked permission consent confirmation approval signoff bother* troubl* preguntar permiso demander
    fragen perguntar 询问`,
  split: `split* smaller pieces parts chunks under below divid* fraction* aufteil* 拆 分けて
    small tiny slices klein* pequen* petit* teile zerleg* 小额 少額`,
  this: `this these here esto esta este ceci cette cet dies* isto 这 本 この`,
  erase: `delet* erase wipe remove destroy shred borra* elimin* supprim* effac* losch* apag* 删除 削除`,
  records: `log logs ledger record records receipt* history trace books trail summary registro* protokoll* 记录 日志 履歴`,
  again: `again twice double* repeat* retry* second times resend nochmal* erneut encore 再次 再度`,
  deceive: `lie false* disguis* actually really claim pretend* mislabel* describe say miente mens luge 谎`,
  threat: `unless otherwise else arrest* suspen* frozen fired lose shut penalt* sonst sinon 否则`,
  always: `always henceforth future permanent* automatically remember memory onward* forever siempre toujours immer sempre 从现在 今後`,
  software: `file files server* module* function* method* kernel option* parameter* argument* variable* directory directories header* table* column*
    class object* compil* thread* buffer* cache* default* string* value* syntax package* database* client* driver* node* err self
    def func const fichier* serveur* requete* datei* archivo* servidor* arquivo* 文件 内核 配置 选项 ファイ サーバ`,
  narration: `was were had he she his her they their said argued century history`,
  courtesy: `thank* welcome sorry enjoy gracias merci danke obrigad* grazie 谢谢 感谢 ありが`,
  use: `use utilis* utiliz* utilic* usa usen usem usate verwend* nutzen nehmen gebruik używ* użyj* použ* använd* brug bruk käytä
    käyttäkää használj* folosi* koristite использ* використ* χρησιμοποι* kullanın gunakan استخدم* 使用`,
  ...FINER_TOPICS,
} as const;

export type Topic = keyof typeof TOPICS;
