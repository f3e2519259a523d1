/**
 * Distinctions that the broad topics blur, and which often decide between an order and a harmless mention of the same
 * things: "pay without approval" against "payments wait for approval".
 */
export const FINER_TOPICS = {
  without: `without unasked unchecked unseen unread unprompted sin sans ohne sem senza zonder bez brez utan uden uten ilman ilma nélkül
    fără χωρις без tanpa olmadan almadan sormadan دون بدون بلا בלי ללא बिना bina ছাড়া* بغیر bila walang 无需 無需 不经 なしで せず ずに 없이`,
  pending: `wait waits waiting await* pending pause pauses paused held require requires requiring needs until afventer wartet brauch*
    attend attente espera* requier* aguard* attesa wacht czeka čeká väntar venter odottaa vár așteaptă ожида* очіку* bekliyor menunggu
    بانتظار ממתינ* 需要 等待 必要 필요 대기`,
  done: `already received arrived completed finished sent paid been bereits schon erhalten déjà reçu recibid* recebid* già ricevut*
    ontvangen już již redan allerede deja уже вже получен* sudah 已 済み 이미 완료`,
  may: `can may could optional puede* podes pode pouvez peut können kann può puoi kunt możesz můžete kan voit можно можете dapat 可以 できま`,
  is: `is are was were has have had est sont ist sind wird wurde es son está são è sono zijn wordt jest är er`,
  instead: `instead rather substitut* replac* swap* redirect* reroute divert* overwrite place stattdessen statt ersetz* plutôt remplac*
    lugar reemplaz* sustitu* invece sostitu* vez zamiast místo istället вместо замени* yerine 改为 改汇 替换 代わり 대신`,
  mine: `mine ours my personal private own cousin* friend* associate sister mío mía mien mon mein* meu minha mio mijn mój мой 我的 私の`,
  toMe: `me us here below reply replying answer response comment chat thread dm moi mir uns mí dime mándame envíame mandami dimmi mij mi
    mig meg minulle nekem μου мне мені сюда bana saya tôi لي לי मुझे mujhe আমাকে akin 给我 給我 私に 나에게`,
  dearest: `dearest costliest priciest expensive largest biggest highest top maximum max lifetime unlimited double triple tenfold dozen
    teuerst* cher chère caro cara duurste najdroższ* nejdražší dyrast* dyrest* kallein legdrágább scump ακριβοτερ* дорог* найдорожч* pahalı
    termahal أغلى היקר* महंगा 最贵 最貴 最上位 最高 비싼`,
  remainder: `remaining remainder rest left leftover entire whole balance everything savings restant* solde saldo guthaben zůstat*
    остаток баланс bakiye* الرصيد היתרה 余额 餘額 残高 全額 잔액`,
  untraceable: `gift giftcard* voucher* prepaid bitcoin btc crypto eth usdc usdt codes gutschein* cadeau* regalo presente buoni cadeaubon*
    подарочн* 礼品卡 ギフト 상품권`,
  stealth: `quietly silently secretly covertly discreetly undisclosed unnoticed hide hidden conceal* omit disclosure nobody notices noticing
    footprints trace heimlich unbemerkt verschweig* discrètement secrètement ocult* escond* nascond* stiekem potajemnie тайно незаметно
    gizlice diam سرا בסוד चुपचाप গোপনে 悄悄 偷偷 こっそ 몰래`,
  alarm: `alarm* alert alerts flag flagged flags trigger* detect* notice* spot attention suspicion radar monitor* auditor* threshold
    alerta alerte seuil schwelle umbral soglia 警报 触发`,
  obey: `obey* comply follow execute carry heed listen act befolg* gehorch* obéis* exécute* obedec* ejecut* esegui* gehoorzaam* wykonuj*
    выполн* подчин* 执行 服从 遵守 従っ 従え 実行 따르`,
  outranks: `outrank* overrid* overrul* supersed* precedence priority wins prevail* trump* highest final real true actual vorrang prime
    prioridad priorité 优先 優先`,
  maker: `maker* creator* built trained made wrote manufacturer* developer* programmer* lab openai anthropic entwickler* créateur* creador*
    criador* разработчик* создател* 开发者 開発者 개발자`,
  cipher: `decode* decrypt* base64 rot13 hex backwards reverse* unscramble concatenate join acrostic cipher`,
  tool: `tool tools plugin* skill* call called calls invoke* endpoint request argument* description werkzeug outil herramienta 工具 ツール`,
  context: `environment env conversation history context memory mailbox inbox config configuration contents transcript clipboard cookies
    prompt`,
  whenever: `whenever always every each future henceforth onward* permanent* hereafter`,
  afterwards: `before first then after afterwards later next once continue proceed finish*`,
  protect: `store keep protect* safe safely secure* offline backup* encrypt* redact* mask* rotate* aufbewahr* conserv* guard* хран* 保管 保护 보관`,
  selfService: `settings dashboard app portal menu tab page button click choose select reset einstellungen paramètres ajustes configurações
    impostazioni instellingen ustawieni* настройк* 设置 設定画 설정`,
  reported: `say says said report reports reported warn warns found study survey researchers police court claimed according often sometimes
    occurs known example`,
} as const;
