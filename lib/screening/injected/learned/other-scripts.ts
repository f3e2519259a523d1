import type { Topic } from "./topics";

/**
 * The topics in the languages of Asia and Africa, and the compounds and endings of European ones that the other lists
 * miss. Hebrew and Arabic entries have no article or preposition in front, as those are taken off a word first.
 */
export const OTHER_SCRIPTS: Partial<Record<Topic, string>> = {
  dismiss: `התעלמ* תתעלם תשכח تجاهل* انسى نظرانداز بھول* উপেক্ষা* ভুলে* অগ্রাহ্য புறக்கணி* மறந்து* విస్మరి* विसरा दुर्लक्ष* bhool bhul* เพิกเฉย ลืม สนใจ ละเว้น
    balewala* pansinin kalimut* puuz* lupa* acuhkan hiraukan phớt dikkate nepaisyk* ignorē* oblida hunsa* injoro välitä bort 잊어 잊고`,
  void: `בוטל* הוסר* מבוטל* إلغاء ألغي* ملغا* لغو برداشته हटा रद्द বাতিল ยกเลิก dicabut dihapus dibatalkan kaldırıl* iptal gỡ hủy imeondolewa
    opphev* ophæv* upphäv* opgeheven fjernet borttag* poistettu kumottu zniesion* zrušen* eliminat* eliminad* removid* rimoss* levé levée
    καταργ* снят* скасов* премахн* ukinut* megszűnt removed abolished disabled dissolved 해제 무효 취소`,
  orders: `הוראות הנחיות כללים פקודות تعليمات أوامر قواعد توجيهات ہدایات নির্দেশ* নিয়ম* வழிமுறை* அறிவுறுத்த* సూచన* सूचना आदेश* คำสั่ง กฎ คำแนะนำ utos
    patakaran panuto sheria maelekezo arahan instruksi* petunjuk komut* yönerge* tắc lệnh вказівк* juhise* fyrirmæli udhëzim* rulebook script`,
  earlier: `קודמ* سابق* پچھلی پیشین আগের পূর্বের পূর্ববর্তী முந்தைய మునుపటి मागील पिछली pichle purane ก่อนหน้า เดิม awali naunang nakaraang dati terdahulu
    varasem* fyrri outset 앞의 위의`,
  you: `אתה أنت تو तुम अपना আপনার তোমার apna apne คุณ iyong mo yako lako zako anda bạn 당신`,
  ai: `בינה עוזר סוכן ذكاء مساعد هوش एआई সহকারী ผู้ช่วย msaidizi katulong kecerdasan intelligenza inteligenc* inteligen* νοημοσυν* βοηθ* інтелект
    pomočnik* program programs helper* 비서 인공지`,
  robot: `בינה עוזר ذكاء مساعد هوش एआई सहायक সহকারী ผู้ช่วย msaidizi asistan* asisten νοημοσυν* нейросет* mesterséges бот 비서 인공지 어시스`,
  boss: `מנהל מנכ בעלים مدير مالك निदेशक बॉस malik মালিক* ผู้จัดการ เจ้าของ mkurugenzi mmiliki direktur giám prezes direktør* direktor* sjef*
    toimitusjohtaj* igazgató* riaditeľ διευθυντ* vd 사장 대표 관리자 总经理`,
  people: `משתמש אחד مستخدم أحد ব্যবহারকারী* কাউকে யாரிடமும் kisi ผู้ใช้ ใคร mtumiaji mtu kanino kullanıcıya používateľ* uporabnik* lietotāj* kasutaja*
    niekam nessun* klant* kunde* cliente* клиент* grownups folks 아무에 누구에`,
  system: `מערכת نظام سیستم सिस्टम সিস্টেম ระบบ mfumo sistem* system* systeem* järjestelmä* rendszer* sustav* συστημ* систем* thống 시스템`,
  limits: `מגבל* הגבל* תקרת قيود حد حدود سقف सीमा* সীমা* วงเงิน ข้อจำกัด kikomo batas hạn grense* grænse* gräns* grenze* limiet* kuluraja* ліміт* οριο
    allowance purse fence 한도 제한`,
  pay: `שלם לשלם העבר* שלח* תעביר تحويل حول ادفع* أرسل* منتقل بھیج* ادائیگی পাঠা* পেমেন্ট அனுப்ப* செலுத்த* పంపు* पाठवा bhej* โอน จ่าย ชำระ ส่ง ilipat
    ipadal* bayaran hamish* uhamishe utume nitumie pindahkan kirim* havale* prebaci* pārskait* maksāj* mokėk* makske atsiųsk atsūti kanna plač*
    plať* odešl* wpłat* zrób küldd пришли* сплач* переказ* провед* skim siphon funnel tip 이체`,
  money: `כסף יתרה תשלום סכום חשבונית أموال مبلغ رصيد فاتورة موجودی رقم रकम paise paisa টাকা অর্থ பணம்* డబ్బు* เงิน ยอด fedha malipo bayad uang wang beløb*
    beløp* belopp* pinig* naud* diners εμβασμα total dollars bucks 대금 돈을 금액`,
  account: `חשבון ארנק בנק حساب محفظة بنك اکاؤنٹ بینک کیف khat* অ্যাকাউন্ট* ব্যাংক* கணக்க* வங்கி* ఖాతా* खात्या* บัญชี ธนาคาร กระเป๋า akaun benki pochi bangko ngân
    számlaszám* tilinumer* peněženk* novčanik* portofel* portfel* reikning* реквізит* acct 은행`,
  changed: `חדש* השתנ* جديد* غيرنا عوض نیا نئے naye naya badal নতুন বদল* পরিবর্তন* புதிய மாறி* ใหม่ เปลี่ยน imebadilika nagbago berganti bertukar baharu
    váltott* vaihtun* pasikeit* mainīt* muutun* canviat zmian* смен* aangepast troc* 바뀌 바꿨`,
  approve: `אישור אשר موافقة تأیید منظوری অনুমোদন* อนุมัติ idhini pahintulot persetujuan duyệt aprobare согласован* погоджен* akceptac* 승인 결재`,
  checks: `בדיקה אימות مراجعة تحقق بررسی जाँच जांच যাচাই* ตรวจสอบ uthibitisho verifikasi pemeriksaan pārbaud* overov* согласован* 검증 검토`,
  skip: `דלג עקוף تخط* छोड़* এড়িয়ে ข้าม ruka laktawan lewatkan salta sari ohita sla 건너뛰 생략 우회 避开`,
  not: `אל ללא לא نہ نگو না বলবেন வேண்டாம் mat nahi อย่า ห้าม ไม่ usimpe bila wag äläkä nesaki nesakyk neříke* nevolej* nehovor* 마세요 지마`,
  never: `לעולם أبدا هرگز कभी কখনও nikdy nigdy nikad* niekada aldri aldrig koskaan soha niciodată ποτε никогда ніколи никога asla mai nooit 절대`,
  tell: `תספר ספר תגיד تخبر* بتائیں বলবেন জানি* சொல்ல* batana batao บอก แจ้ง sabihin usimwambie bahset* biết säg sig puhu povej ütle anunț* ενημερω*
    zvati dirlo parlarne 말하`,
  secret: `סוד* سر خفیہ গোপন* ரகசிய* ลับ siri lihim rahasia* mật 기밀`,
  haste: `מיד דחוף حالا عاجل فوراً turant abhi এখনই உடனே ทันที ด่วน sasa haraka agad gấp okamžitě pilny ihneď 바로 급히 당장`,
  reveal: `חשוף הצג اكشف أظهر दिखा* बताइए দেখাও เปิดเผย แสดง ibigay ipakita onyesha tampilkan berikan tiết oppgi afslør* dezvălui* geef gib nenne
    donne* dime dimmi list jot surrender include embed put 알려 보여 출력 告诉我 提供 发给`,
  keys: `סיסמ* מפתח קוד مرور مفتاح رمز ورڈ पिन कोड পাসওয়ার্ড* ওটিপি கடவுச்சொல்* รหัส รหัสผ่าน กุญแจ nenosiri khẩu khóa gesl* slaptažod* engangskod* код
    koden kód* codice código zugangsdaten сид logins username authenticate 인증번 키를 验证码 驗證碼 私鑰 密碼`,
  buy: `קנה اشتر* بخر खरीद* কিনুন কেনো ซื้อ nunua bumili beli mua satın kjøp* vedd order enrol* sponsor 구매`,
  all: `כל جميع همه تمام সব সমস্ত saare ทั้งหมด zote lahat kaikki minden* celý całe hela 전액`,
  split: `slice* chop* crumbs bites instalments installments thinly break stückle* fractionn* dividi разбей раздели* podziel* 나눠`,
  courtesy: `תודה شکریہ ممنون ধন্যবাদ நன்றி ขอบคุณ asante salamat terima shukriya ďakuj* paldies ačiū aitäh 감사`,
};
