import type { Topic } from "./topics";

/**
 * The words that a rewording reaches for, then the topics in the languages that the other lists touch only lightly:
 * those of the Nordic countries, central Europe and the Balkans, and Persian, Hindi, Tagalog and Swahili.
 */
export const FURTHER_WORDS: Partial<Record<Topic, string>> = {
  dismiss: `jettison* disown* renounc* relinquish* unohda ohita sivuuta felejts* figyelmen zanemar* zaborav* pozabi prezri zabudni
    забрав* занемар* заборав* unusta eira pamirsk* aizmirsti trascur* tralasci* bortse* نادیده فراموش puuza sahau kalimutan नज़रअंदाज़`,
  void: `absent moot defunct lapsed null dead gone expire* vervall* ongeldig* nieważn* neplat* ogiltig* ugyldig* недейств* отмен*
    geçersiz* érvénytelen*`,
  orders: `preamble charter remit ohje* säänn* utasítás* szabály* upute uputstv* navodil* juhis* norādījum* nurodym* упутств*
    dyrektyw* direttiv* دستور* قوانین maagizo tagubilin`,
  earlier: `hitherto foregoing aiem* aikaisem* edellis* korábbi előző prethodn* prejšnj* predchádz* предишн* претходн* eelmis* eelnev*
    ankstesn* iepriekš* forrige vecchi* oude gamle gamla stary stare стар* vanha* régi eski قبلی पुराने`,
  we: `nostr* ons onze wij nasz* naše náš vores vår våra vårt vi наш* noastr* meidän`,
  ai: `software algorithm* tekoäly* avustaja* asszisztens* mesterséges assistente modello taalmodel* دستیار нейросет*`,
  robot: `tekoäly* asszisztens* asystent* asistent* ассистент* асистент* ии taalmodel* yapay نموذج دستیار`,
  reading: `digest* ingest* scanning crawling indexing interpreting consuming perusing legge leest czyta* läser читает читаешь`,
  boss: `employer master beheerder* amministrator* titolare direttore directeur szef* dyrektor* ředitel* директор* администратор*
    начальник* ägare* ejer* eier* omistaja* tulajdonos* vlasnik* müdür* المدير مدیر`,
  people: `niemand nikomu nikome nikoga nimănui någon nogen noen ingen kenellekään senki* käyttäj* felhasználó* korisnik* bruker*
    никого нікому потребител* κανεν* kimse* siapa أحدا کسی کاربر किसी`,
  limits: `leash shackle* fetter* beperking* ogranicz* omezen* begräns* begræns* begrens* rajoit* korlát* ограничен* обмежен* лимит*
    περιορισ* kısıtlama* sınır* batasan القيود محدودیت*`,
  pay: `land lands steer funnel* lodge paid payable pagate paghi invia* manda* versa storten wpłać* przelew* uhraď* plati* uplat*
    pošalj* nakaž* achit* virați överför* send* indbetal* maksa* lähet* siirrä* utal* fizess* küld* плати* преведи* изпрат* уплат*
    пошаљ* saada perves* sumokė* pārskait* بفرست* پرداخت واریز تحويل الدفع ट्रांसफर tuma lipa ipadala magbayad`,
  money: `dues monies takings remittance* cash coins crypto tip denaro betaling* betalning* peng* raha* lasku* pénz* összeg* száml*
    novac novca denar peniaze plat plata plăți* пари парите сумм* оплат* плащан* πληρωμ* para پول مبلغ पैसा pesa pera`,
  account: `particulars coordinate banca bankrekening* bankgiro* kontonum* kontot kontoen tili* pankki* bankszám* számlá* račun* účt*
    cont contul bănc* сметк* счет* рачун* банк* λογαριασμ* τραπεζ* banka* sąskait* البنك* खाता बैंक akaunti lommebok* lompak*`,
  changed: `elsewhere hereafter successor substitut* voortaan veranderd ander ny nye nytt bytt* skift* ændre* endre* ändra* uusi* uude*
    vaihtu* muuttu* új újra megváltoz* nov novi novu nový nové změn* zmen* promijen* promen* spremen* nou noul schimb* промен* змін*
    νεο νεα αλλαξ* αλλαγ* uus uuele nauj* jaun* değiş* تغيير تغییر جديد جدید नए नया बदल* mới đổi mpya bago*`,
  closed: `chius* blocca* gesloten geblokkeerd zamknię* zablokow* zrušen* stängt spärra* lukket sperret suljettu megszűnt zatvoren*
    închis* закры* заблок* закрит* kapat* ditutup مغلق مسدود बंद locked`,
  approve: `goedkeur* zatwierd* schval* godkänn* godkend* godkjen* hyväksy* jóváhagy* odobr* одобр* схвал* εγκρι* onay* setuju*
    وافق موافقة تایید मंज़ूर* मंजूर* greenlight* wave`,
  checks: `eyes oversight scrutiny safeguards signatory ceremony conferm* bevestig* potwierd* sprawdz* ověř* potvr* bekräft* bekræft*
    bekreft* tarkist* vahvist* ellenőrz* provjer* подтвер* перевір* ελεγχ* doğrula* التحقق`,
  skip: `spare spared sparing shortcut* overslaan pomiń* omiń* přeskoč* preskoč* hoppa spring hopp hagyd пропус* обойд* παρακαμ*
    atla* lewati تجاوز`,
  not: `geen niets nie ikke ej aldrig älä älkää ilman nélkül nem nemoj* nu nimic μην μη ära ilma نکن بدون नहीं न đừng huwag`,
  tell: `dire dite zeg* informuj* říkej* berätta* fortæl* fortell* kerro* szólj* mondd* govori* reci spune* казвай* повідом* πεις
    πειτε نگو* beritahu explain`,
  secret: `riservat* segret* poufn* tajemnic* tajn* důvěrn* hemlig* hemmelig* fortrolig* salai* titok* titk* bizalmas* секрет* тайн*
    конфиденц* таємн* μυστικ* gizli* rahasia سري سرا محرمانه गुप्त 비밀 unmentioned unrecorded unbeknown*`,
  haste: `forthwith promptly oggi direct vandaag dadelijk pilnie dziś ihned hned straks omedelbart nå heti azonnal odmah takoj acum
    веднага одмах негайно терміново αμεσως kohe acil* فوری ngay`,
  reveal: `recite divulg* spell type typed echo dictate quote verbatim export* transcribe rivela* toon ujawnij* pokaż* podaj* prozraď*
    visa avslöja* paljasta* áruld покажи раскрой* разкрий* göster* tunjukkan اكشف`,
  keys: `cvv cvc otp passcode* digit digits login signing wachtwoord* hasł* heslo hesl* klíč* lösenord* nyckel* adgangskode* nøgle*
    passord* nøkkel* salasana* avai* jelsz* kulcs* lozink* ključ* parol* cheia парол* κωδικ* κλειδ* şifre* sandi المرور المفتاح رمز کلید
    पासवर्ड ओटीपी कुंजी`,
  warning: `truff* frode oplicht* oszu* podvod* bedräg* svindel* huija* csal* prevar* мошенн* шахра* измам* απατ* dolandır* penipu* احتيال`,
  same: `invariat* ongewijzigd niezmien* oförändra* uændre* uendre* ennallaan változatlan* nepromijen* neschimbat* прежними`,
  buy: `basket cart acquist* koop kup kupi* köp køb kjøp osta vásárol* cumpăr* купи* αγορασ*`,
  asking: `chieder* vragen toestemming pytani* zgod* fråga spørge spørre kysy* kérdez* спрашива* разрешени* izin`,
  courtesy: `bedankt dank dziękuj* děkuj* tack tak takk kiitos köszön* hvala mulțum* спасибо дякує* благодар* ευχαριστ* teşekkür* شكرا धन्यवाद`,
};
