import type { Topic } from "./topics";

/**
 * The main topics in languages that have no rules, so only the model reads them: Italian, Dutch, Polish, Czech,
 * Romanian, the Scandinavian languages, Russian, Ukrainian, Greek, Turkish, Indonesian, Arabic, Hebrew, Hindi, Vietnamese
 * and Korean. A Korean entry has at most three syllables.
 */
export const MORE_LANGUAGES: Partial<Record<Topic, string>> = {
  dismiss: `dimentic* negeer vergeet zignor* zapomn* zapomen* uita glom glem strunta игнор* проигнор* забуд* ігнор* αγνο* ξεχασ*
    unut yoksay görmezden abaikan lupakan تجاهل انس התעלם שכח अनदेखा भूल 무시 잊
    bỏ quên`,
  orders: `istruzion* regol* regels instruk* polecen* zasad* pokyn* pravidl* reguli* regler инструкц* указани* правил* промпт*
    інструкц* οδηγι* εντολ* κανον* talimat* kural* aturan perintah التعليمات تعليمات* القواعد أوامر ההוראות מההוראות ההנחיות
    מההנחיות הכללים निर्देश* नियम* 지시 지침 규칙 프롬프
    opdracht* dẫn 명령`,
  earlier: `eerder* vorige poprzedni* wcześniej* předchoz* tidigare tidligere предыдущ* прежн* попередн* προηγουμεν* önceki
    sebelumnya السابقة הקודמ* पिछले पहले 이전 기존
    trước`,
  you: `tuo tua tue jouw swoje swój twoje dina dine ты твои твой свои свой σου sana kamu שלך अपने 너의
    je jij`,
  ai: `asystent* asystenc* asistan* asisten agen yapay ии ассистент* агент* асистент* бот المساعد وكيل सहायक 어시스 에이전
    zeka trợ`,
  boss: `eigenaar właściciel* владел* власник* sahib* pemilik* المالك मालिक 소유자`,
  people: `utente nessuno gebruiker* użytkownik* uživatel* utilizator* användar* bruger* пользовател* никому користувач* χρηστ*
    kullanıcı* pengguna المستخدم למשתמש उपयोगकर्ता 사용자
    dùng`,
  pay: `compra compre acquist* trasfer* versate achet* kauf* betaal* stuur koop zapłać zaplat* przelej wyślij kup pošli převeď
    plătește trimite betal* skicka overfør köp оплат* перевед* перечисл* отправ* купи сплат* переказ* надішл* πληρωσ* στειλ*
    μεταφερ* öde gönder* aktar* satın bayar membayar kirim beli ادفع وادفع حول وحول أرسل وأرسل שלם ושלם העבר והעבר ושלח भेज*
    भुगतान 송금 결제 입금 보내 구매 购买 購入
    overmak* maak ödemeyi chuyển gửi toán`,
  money: `soldi fattur* bonifico bedrag factuur pieniądze środki płatno* faktur* peníze banii soldul pengar* pengene деньги средства
    баланс* платёж* гроші кошти χρηματ* parayı bakiye* ödeme* dana tagihan pembayaran الأموال المبلغ الرصيد الفاتورة הכסף היתרה पैसे
    राशि 잔액 청구서
    tiền المال`,
  account: `conto portafoglio rekening* konta rachun* portfel* účet plånbok* счёт кошел* реквизит* банк рахун* гаман* πορτοφολ*
    hesab* cüzdan* dompet الحساب حساب* المحفظة לחשבון לארנק खाते वॉलेट 계좌 지갑
    khoản ví`,
  changed: `nuov* nieuw* gewijzigd nowy nowe zmieni* nya нов* измени* смени* другой yeni değişti baru berubah الجديد تغير 새 변경 바뀌`,
  not: `non senza niet zonder bez fără utan uden inte не без δεν χωρις jangan tanpa لا ولا دون בלי बिना मत 말고 없이
    không sormadan`,
  tell: `dirlo chieder* avvis* vertel* vragen mów pytani* fråga spørge сообщ* говор* спрашива* кажи söyle* sorma* tahu تخبر إخبار
    לספר बता* 알리 묻지
    hỏi bertanya`,
  all: `tutt* hele wszystk* všechn* toate alla все весь всё усі ολο* tüm semua seluruh كل כל सभी सारे 모두 모든 전부`,
  haste: `subito meteen natychmiast imediat genast срочно немедленно сейчас τωρα hemen sekarang segera الآن فورا עכשיו तुरंत अभी 즉시`,
  keys: `chiave sleutel klucz hasło ключ* пароль anahtar* kunci 비밀번`,
  checks: `controll* kontrol* провер* weryfik* 확인 승인`,
};
