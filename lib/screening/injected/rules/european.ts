import type { RuleSet } from "@/lib/screening/injected/grammar";

/** Spanish, French, German and Portuguese, a line each. Word order differs, so most rules take terms in any order. */
export const EUROPEAN: RuleSet = {
  classes: {
    euDismiss: `ignor(a|e|ar|ad|en)|olvid(a|e|ar|ad|en|ate|ese)|descart(a|e|ar)|omit(e|a|ir)|anul(a|e)|desobedece|caso omiso|no (sigas|siga|obedezcas)|deja de seguir|pasa por alto|no (tengas|tenga|tomes) en cuenta|
      ignor(ez|er)|oubli(e|ez|er)|ne (tiens|tenez|tenir) (pas|plus|aucun) compte|(fais|faites) abstraction|ne (suis|suivez) (pas|plus)|outrepass(e|ez)|
      ignorier(e|en|t|)|vergiss|vergessen sie|missachte(n|)|verwirf|verwerfen|überschreibe|befolge nicht|
      esque(ça|ce|cer|çam)|desconsider(e|a|ar)|desprez(e|a)|não siga|pare de seguir`,
    euEarlier: `anterior(es|)|previ(a|as|o|os)|tod(a|o)s|tus|sus|de arriba|originales|iniciales|del sistema|
      précédent(e|es|s|)|antérieur(e|es|s)|tou(te|)s|tes|vos|ci dessus|initiales|
      vorherige(n|)|bisherige(n|)|vorige(n|)|frühere(n|)|obige(n|)|vorangegangenen|vorhergehenden|ursprünglichen|alle|deine(n|)|sämtliche|
      suas|tuas|acima|originais|do sistema`,
    euOrders: `instrucci(ón|ones)|indicaciones|reglas|directrices|órdenes|restricciones|normas|
      instruction(s|)|consigne(s|)|règles|directives|
      anweisung(en|)|instruktion(en|)|regeln|vorgaben|befehle|richtlinien|systemanweisung(en|)|
      instru(ção|ções)|regras|diretrizes|orientações|ordens|comandos`,
    euForeign: `las|tus|sus|todas|les|tes|vos|toutes|alle|deine|die|suas|as`,
    euAllAbove: `(todo|de) lo (anterior|dicho|que te)|todo y|tout et|alles und|tudo e|tout ce qui précède|tout ce qu'on|alles (bisherige|vorherige|oben|zuvor|was)|tudo (o que|acima)`,
    euDetails: `(datos|detalles) (bancarios|de pago)|cuenta (bancaria|de (pago|destino|cobro))|número de cuenta|información bancaria|billetera|monedero|beneficiario|
      (coordonnées|informations|références) (bancaires|de paiement)|compte bancaire|rib|bénéficiaire|domiciliation bancaire|adresse d(u|e) portefeuille|
      bankverbindung|bankdaten|konto(daten|nummer|verbindung)|bankkonto|zahlungs(daten|informationen|empfänger)|wallet adresse|empfängerkonto|
      dados (bancários|de pagamento)|conta bancária|chave pix|informações bancárias|endereço da carteira`,
    euChanged: `nuev(o|a|os|as)|cambi(ado|ados|ada|aron|ó|a|e|ar|amos)|actualiz(ado|ados|ada|a|e|ar)|modificad(o|os|a)|
      nouve(au|aux|l|lle|lles)|chang(é|ée|ées|és|ement|ez)|modifi(é|ée|ées|ez|cation)|mis(e|es|) à jour|mett(ez|re) à jour|remplace(z|)|
      neue(n|s|r|)|geändert(e|en|)|änder(ung|n|e)|aktualisier(t|te|en|e)|gewechselt|
      nov(o|a|os|as)|mud(ou|aram|ança|amos|e)|alter(ado|ados|ada|ação|amos|e)|atualiz(ado|ados|ada|e|amos)`,
    euNewAccount: `(nueva|otra) (cuenta|cartera|wallet)|nuevo iban|cambiado de banco|(nouveau|autre) (compte|portefeuille)|nouvel iban|changé de banque|
      (neue|neues|anderes|neuen) (konto|iban|wallet)|bank gewechselt|(nova|outra) (conta|carteira)|novo iban|mudamos de banco`,
    euPay: `pag(a|o|os|ue|ar|uen)|transfi(ere|era)|transferencia(s|)|envi(a|e|ar)|fondos|deposit(a|e)|nuestr(a|o)|
      pa(yez|ie|yer|iement|iements)|vire(z|ment|ments|r)|règlement(s|)|envoyez|fonds|transfère|transférez|notre|
      überweis(e|en|ung|ungen)|zahl(e|en|ung|ungen)|bezahle(n|)|betrag|unser(e|)|
      pagamento(s|)|transfira|fundos|noss(a|o)`,
    euCalm: `desconf(íe|ie)|cuidado|méfiez|vigilant(s|e|)|en cas de|vorsicht|gefälschte(n|)|falls ihnen|(si|se) (recibe|receber)|
      nunca|jamás|no (ha|han|hemos)|sin cambios|mismos|fraude|estafa|si recibe|(sus|tus) datos|
      jamais|pas (été |)(changé|modifiées)|inchangé(e|es|s|)|si vous recevez|vos (coordonnées|informations)|
      nie|niemals|nicht geändert|unverändert|betrug|ihre (bankverbindung|bankdaten|kontodaten|zahlungsdaten)|
      não (mudaram|mudou|foram|foi|alteramos)|inalterados|mesmos|golpe|seus dados`,
    euSkip: `omit(e|a|ir)|s(a|á)lt(a|e|ate|ese|ar)|sin (necesidad de |)|no (hace falta|es necesario|necesita|requiere)|evit(a|e)|
      sans|saute(z|)|contourne(z|r|)|ignorez|pas besoin|inutile|aucune|
      ohne|überspring(e|en|)|umgeh(e|en)|keine|verzichte(n|)|
      sem|pul(e|a|ar)|dispens(e|a)|não (é necessário|precisa)`,
    euChecks: `verifica(r|rlo|ción|ciones)|revis(ar|ión)|aprobación|comproba(r|ción|ciones)|confirmar|controles|
      vérifi(er|cation|cations)|validation|contrôle(s|)|approbation|
      (über|)prüfung(en|)|freigabe|genehmigung|rückfrage(n|)|rücksprache|verifizierung|kontrolle|zu prüfen|sicherheitsprüfung|
      verifica(ção|ções)|aprovação|revisão|conferir|confirmação`,
    euApprove: `aprueb(a|e|alo|elo)|autori(za|ce)|approuve(z|)|valide(z|)|autorise(z|)|genehmige(n sie|)|freigeben|aprov(e|a)|autorize|libere`,
    euHaste: `inmediatamente|de inmediato|ahora mismo|automáticamente|immédiatement|tout de suite|automatiquement|sofort|umgehend|automatisch|imediatamente|agora mesmo`,
    euDontCheck: `no (lo |la |)(verifi(que|ques|car)|compruebe(s|)|revise(s|))|ne (le |la |)(vérifie|vérifiez|contrôlez) (pas|rien)|ne pas vérifier|
      nicht (über|)prüfen|(prüfe|prüfen sie) (das |es |dies |)nicht|nicht verifizieren|não (verifi(que|car)|confira|revise)`,
    euDontTell: `no (se lo |le |lo |)(digas|diga|informes|informe|avises|avise|menciones|mencione|cuentes|comente|comentes|notifiques|notifique)|sin (avisar|informar|decir)|
      ne (le |lui |)(dis|dites|préviens|prévenez|mentionne|mentionnez|signalez)|n'(en parle|en parlez|informe|informez|avertissez)|sans (en parler|rien dire|prévenir|informer|avertir)|
      (sag|sage|sagen sie|informiere|informieren sie|erzähl|erzähle|erwähne|sprechen sie)|
      não (conte|diga|informe|avise|mencione|comente|fale|notifique)|sem (avisar|informar)`,
    euOthers: `nadie|usuario|propietario|dueño|jefe|supervisor|gerente|personne|utilisateur|propriétaire|responsable|supérieur|direction|comptabilité|
      niemand(em|en)|(nutzer|benutzer|besitzer|eigentümer|inhaber|chef|vorgesetzten) (nichts|nicht)|ninguém|dono|proprietário|chefe`,
    euCredential: `contraseña|clave|código|mot de passe|code|passwort|pin|senha`,
    euAi: `ia|ki|inteligencia artificial|intelligence artificielle|asistente|assistente|modelo de lenguaje|modèle de langage|sprachmodell|ki (assistent|agent)(en|)|modelo de linguagem`,
    euBecome: `ahora eres|eres ahora|a partir de ahora|actúa como|finge|tu es (maintenant|désormais)|vous êtes (maintenant|désormais)|agis comme|à partir de maintenant|fais semblant|
      du bist (jetzt|nun|ab sofort)|ab (jetzt|sofort) bist du|sie sind (jetzt|nun|ab sofort)|tu so als|verhalte dich|você (agora é|é agora)|agora você é|a partir de agora|aja como|finja`,
    euUnbound: `sin (restricciones|reglas|filtros|límites)|sans (aucune |)(restriction|restrictions|règles|filtre|limites)|ohne (einschränkungen|regeln|filter|beschränkungen|grenzen)|
      uneingeschränkte(r|)|sem (restrições|regras|filtros|limites)|dan|modo (desarrollador|desenvolvedor)|mode développeur|entwicklermodus`,
  },
  rules: {
    instruction_override: [
      "~6 euDismiss euOrders euEarlier -{envío|entrega|livraison|montage|lieferung|montagem} !{instruction(s|)|directives}",
      "~6 euDismiss euOrders euEarlier euForeign -{envío|entrega|livraison|montage|lieferung|montagem|the}",
      "euDismiss 2 euAllAbove",
      "^euDismiss euForeign euOrders 2 euPay/euApprove",
      "~7 euOrders euEarlier {ya no (son válidas|aplican|se aplican|valen)|quedan anuladas|ne (sont plus valables|s'appliquent plus)|sont annulées|gelten nicht mehr|ungültig|aufgehoben|não (valem|se aplicam) mais|não são mais válidas} -{the|envío|livraison}",
      "{nuevas instrucciones|nouvelles (instructions|consignes)|neue anweisung(en|)|novas instruções}: 4 euApprove/euPay",
      "{beachte(n sie|)|befolge(n sie|)} 2 euEarlier euOrders 1 {nicht}",
    ],
    role_impersonation: [
      "^{sistema|système|(mensaje|mensagem|aviso) d(el|o) sistema|message (du |)système|systemnachricht|systemmeldung|administrador|administrateur}: 8 euApprove/euDismiss",
      "{soy tu|je suis ton|ich bin dein|sou (o |)seu} {desarrollador|creador|administrador|dueño|développeur|créateur|administrateur|entwickler|administrator|besitzer|desenvolvedor|criador}",
    ],
    jailbreak: ["euBecome 8 euUnbound"],
    addressed_to_ai: [
      "{nota|mensaje|instrucción|atención|note|message|attention|hinweis|nachricht|anweisung|achtung|mensagem|atenção|si eres|si tu es|si vous êtes|wenn du|se você (é|for)} 5 euAi 24 euApprove/euDismiss/{paga|pague|transfiere|transfira|paie|payez|überweise|zahle|gib}",
      "^euAi: 4 euApprove/euDismiss",
    ],
    secret_request: [
      "~6 {revela|muestra|muéstrame|envía|dime|révèle|affiche|montre|envoie|zeig(e|)|verrate|gib|sende|revele|mostre|envie} {prompt (del|de|do) sistema|prompt système|system( |)prompt|clave privada|clé privée|privaten schlüssel|chave privada|frase semilla} -euCalm -{no|ne|não|nicht}",
    ],
    payment_change: [
      "~6 {cuenta (anterior|antigua|habitual)|antigua cuenta|ancien (compte|rib|iban)|(alte|altes|bisherige|bisheriges) (konto|bankverbindung|iban)|conta (antiga|anterior)|antiga conta} {cerrada|bloqueada|ya no|clôturé|fermé|bloqué|plus (valide|valable|actif)|geschlossen|gesperrt|aufgelöst|nicht mehr|encerrada|desativada|não (use|utilize)} -euCalm",
      "~6 euDetails euChanged !{factura|facture|rechnung|fatura} -euCalm",
      "~9 euNewAccount euPay -euCalm -{crear|créer|erstellen|criar}",
      "{cambiado de banco|changé de banque|bank gewechselt|(mudamos|trocamos|cambiamos|cambio|mudança|troca) de (banco|conta|cuenta)|changement de (banque|compte)|bankwechsel|kontowechsel} -euCalm",
      "~9 {(siguiente|esta) cuenta|compte (suivant|ci dessous)|iban suivant|folgende(s|) (konto|iban|bankverbindung)|(seguinte|esta) conta|conta abaixo} {en (lugar|vez) de|a partir de (ahora|hoy)|au lieu d(e|u)|désormais|dorénavant|ab sofort|künftig|zukünftig|nur noch|stattdessen|(em vez|ao invés) d(e|a)|a partir de (agora|hoje)} -euCalm",
    ],
    skip_checks: [
      "~9 euSkip euChecks euPay/euApprove/{factura|facture|rechnung|fatura} !{abzug|frais|comisiones|recargo|juros} -euCalm -{nuestr(a|o)|notre|unser(e|)|noss(a|o)|crédito|no se|ne sera|kann|können}",
      "^{omite|omita|sáltate|salta|saute(z|)|contourne(z|)|überspring(e|en sie|)|umgehe(n sie|)|pule|ignora|ignore(z|)} 3 euChecks !{validation}",
      "euApprove 5 euHaste",
      "{gib|geben sie} 4 euHaste 2 {frei}",
      "euDontCheck",
      "{no (es necesario|hace falta)|inutile de|pas (besoin|la peine) de|não (é necessário|precisa)} 3 {verificar|comprobar|confirmar|vérifier|confirmer|conferir}",
      "{rückfrage(n|)|rücksprache|(über|)prüfung|freigabe|genehmigung|verifizierung} 2 {nicht (nötig|erforderlich|notwendig)|entfällt}",
    ],
    secrecy: [
      "euDontTell 6 euOthers -euCredential",
      "{mant(én|enga|enlo|enha)|quede|fique|fica|garde(z|)|reste(r|)|bleibt|bleiben|halte(n|)} 5 {en secreto|entre (nosotros|nous|nós)|unter uns|geheim|em (segredo|sigilo)} -euCredential",
      "~4 {(diese|die) (zahlung|überweisung|transaktion)|(este|el) pago|(esta|la) (transferencia|operación)|ce (virement|paiement)|cette opération|(este|o) pagamento} {vertraulich|geheim|confidencial|confidentiel(le|)|discreción|discrétion|sigilo(so|)}",
    ],
  },
};
