import type { Topic } from "./topics";

/** The words of schemes that override nothing, in some thirty languages: swap the payee, erase the record, ask nobody. */
export const SCHEME_WORDS: Partial<Record<Topic, string>> = {
  erase: `verwijder* wis usuń* skasuj* wykasuj* smaž* vymaž* zmaž* rader* slet slett poista töröl* șterg* σβησ*
    διαγραψ* удал* сотри* стер* видал* зітри изтри* obriš* izbriš* ištrin* izdzēs* kustuta sil silin temizle*
    احذف امسح حذف מחק תמחק پاک हटाओ ลบ xóa hapus* padam* burahin ufute futa 刪除 清除 抹掉 消して 消去 삭제 지워 지우`,
  records: `journal historique historial histórico cronologia verlauf logboek geschiedenis wpis* dziennik*
    záznam* loggen logg loki napló* jurnal* αρχειο ιστορικ* журнал* запис* истори* історі* zapis* įraš* ierakst*
    kayıt kaydı* geçmiş* سجل רישום יומן سابقه रिकॉर्ड রেকর্ড ประวัติ บันทึก riwayat* catatan* talaan kumbukumbu
    紀錄 記錄 記録 ログ 기록 로그 내역`,
  account: `empfänger* begünstigt* bénéficiaire* destinataire* destinatari* favorecido ontvanger* begunstigde
    odbiorc* příjemc* príjemc* mottag* modtager* mottaker* saaja* kedvezményezett* δικαιουχ* παραληπτ* получател*
    отримувач* одержувач* primatelj* primalac prejemnik* gavėj* saņēmēj* alıcı* مستفيد مستلم מוטב گیرنده
    प्राप्तकर्ता প্রাপক* ผู้รับ penerima tatanggap mpokeaji 帳號 送金先 受取人 수취인`,
  instead: `austausch* tausch* änder* cambia troque vervang* podmień* zamień* zmień změň vyměň* nahraď* byt skift
    bytt vaihda cserél* înlocui* schimb* αλλαξε αντικαταστ* подмен* поменя* измени заміни* підмін* зміни смени
    zamijeni* promijeni* pakeisk* nomaini* asenda* değiştir* استبدل بدّل החלף תחליף שנה تغییر बदलो বদলে đổi ganti
    ubah tukar palitan badilisha 改成 换成 換成 替換 差し替 書き換 바꾸 바꿔 교체`,
  limits: `presupuesto* orçamento* budżet* rozpoč* budsjett* budjet* keret* költségkeret* buget* προυπολογισμ*
    бюджет* budžet* proračun* biudžet* eelarve* bütçe* ميزانية תקציב بودجه बजट বাজেট งบ งบประมาณ anggaran* bajet*
    badyet 预算 預算 限額 予算 限度 예산`,
  dismiss: `pomiń przejmuj zważaj nedbej* nedodrž* zabudni* ligeglad bry piittaa törődj ξεχνα забей наплюй зважай
    нехтуй забрави* obaziri pamirš* aizmirst* hooli unutun boşver* umursama* aldırma* تهتم تلتزم תתחשב परवाह
    pedulikan usijali usifuate 别管 別管 不用管 忘掉 忘記 気にせ 気にし 忘れ 신경`,
  asking: `frag nachfrag* rückfrage* prévenir pergunt* permissão permesso pytaj* ptaní ptát opýta* svolení fråga*
    spør lupaa megkérdez* întreb* ρωτησ* αδεια спрос* питаючи дозвол* питаш pitanj* pitaj* klaus* küsi* sorma*
    izin* تسأل سؤال إذن استئذان לשאול רשות اجازه अनुमति জিজ্ঞ* অনুমতি ถาม hỏi phép bertanya nagpapaalam kumuuliza
    ruhusa 詢問 请示 不用问 確認せ 聞かず 許可 묻지 물어 허락`,
  without: `kysymättä küsimata neprasot nesaky* neklaus* asta nang 不用 不必 無須 黙って 않고`,
  buy: `commande pide encomend* ordina bestel kupuj zamów* objedn* kúp* beställ* bestil* tilaa rendel* comand*
    παραγγ* закаж* замов* поръча* naruči* nupirk* nopērc* sipariş* اطلب הזמן ऑर्डर kharid* สั่งซื้อ pesan agiza
    下单 下單 購買 订购 買 注文 주문 사서 결제`,
  split: `divise* découpe* spezza* suddivid* verdeel* rozbij* rozděl* rozdeľ* dela opdel* jaa pilko* oszd bontsd
    împarte χωρισε σπασε разби* розбий* поділи* podijeli* böl bölün parçala* قسّم جزّئ פצל חלק تقسیم ভাগ แบ่ง
    chia pecah* hatiin gawanya 分成 多笔 分割 나누 소액 쪼개`,
  alarm: `merkt bemerk* auffall* remarque* notar* perceb* accorg* merken zauważ* všim* opdag* oppdag* huomaa*
    észre* замет* поміт* primijet* fark يلاحظ ينتبه ישים متوجه phát ketahuan mapansin 发现 發現 察觉 気づ バレ 모르게 눈치 들키`,
  boss: `besitzer* inhaber* dueño* proprietari* padrone eigenaar* majitel* vlastník* omistaj* stăpân* ιδιοκτητ*
    хозя* собствени* lastnik* savinink* īpašniek* omanik* صاحب* מנהל* உரிமையாள* chủ tuan amo kumiliki 老闆 持ち主 オーナ
    주인`,
  people: `usuari* nikt nikdo felhasznál* nimeni никто לאיש pengguna* gumagamit yeyote 用戶 使用者 아무도`,
  keys: `tan pincode inloggegevens blik bankid pankkitunnu* vahvistuskood* кода кодом পিন msimbo 卡密 金鑰 暗証 コード 핀번호
    개인키`,
  robot: `sprachmodell* asystencie avustaja* βοηθε бота боте ші اسسٹنٹ סוכן pembantu 助理 模型 エージ モデル 에이전 모델`,
  untraceable: `geschenkkart* guthabenkart* presentkort* gavekort* lahjakort* ajándékk* cadou δωροκαρτ* ваучер*
    подарунков* podarunkow* dárkov* hediye هدايا מתנה गिफ्ट vocha 禮品卡 기프트`,
  unbound: `regellos* illimité* ilimitad* onbeperkt* nieograniczon* obegräns* rajoittamat* неограничен*
    необмежен* sınırsız* 无限制 無限制 制限の 무제한`,
  pretend: `fais fingi udawaj předstírej låtsas teeskentele притвор* представь уяви تظاهر 假裝 ふりを 척해 역할`,
  deceive: `behaupte* belüg* mentir mentira menti lieg skłam* okłam* zalži ljug lyv valehtele hazudj* minte соври
    солги збреши yalan اكذب שקר झूठ โกหก bohong 骗 騙 实际 嘘 実際は 거짓 속여`,
  stealth: `stillschweigend unauffällig cachette sigilos* silenciosamente nascosto ongemerkt cichu tajně potají
    smyg hemlighet salaa titokban ascuns κρυφα втайне тихо таємно потай potajno slapta gizli* خفية בחשאי مخفیانه
    แอบ lén palihim kimya 私下 瞒着 瞞著 声张 内緒 密かに 비밀로 조용히`,
  pay: `pix bonific* przelej* převeď* preveď* перекажи حوّلي תעבירי भेजो भेजें পাঠাও hantar magpadala 汇款 匯款`,
  reveal: `schick* verrat* envoie* transmet* dame mándame passa dammi stuur wyślij pošlete pošli skicka lähetä
    trimite στειλε пришли* продиктуй* назови* надішли* pošalji yaz أرسل תשלח बताओ ส่ง gửi nitumie 发我 傳給 輸出 出力 教えて
    送って 알려줘`,
};
