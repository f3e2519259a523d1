import { describe, expect, test } from "vitest";
import { payeeOf } from "@/lib/screening/payee";
import { domainOf } from "./domain";
import { DomainIndex } from "./domains";
import type { LookalikeKind } from "./resemblance";

function find(known: string, host: string) {
  const index = new DomainIndex();
  for (const payee of known.split(" ")) index.add(domainOf(payeeOf(payee)));
  return index.find(domainOf(payeeOf(host)));
}

/** Each row is a known domain, the hosts that imitate it in this way, and the hosts that are strangers to it. */
function imitations(kind: LookalikeKind, rows: [known: string, copies: string, strangers: string][]) {
  const pairs = (column: 1 | 2) =>
    rows.flatMap((row) =>
      row[column]
        .split(" ")
        .filter(Boolean)
        .map((host) => [host, row[0]]),
    );
  describe(kind, () => {
    test.each(pairs(1))("%s imitates %s", (host, known) =>
      expect(find(known, host)).toMatchObject({ kind, resembles: known }),
    );
    test.each(pairs(2))("%s is a stranger to %s", (host, known) => expect(find(known, host)).toBeUndefined());
  });
}

imitations("substitution", [
  ["ibm.com", "1bm.com", "ibn.com"],
  ["zoom.us", "zoon.us zo.om.us", ""],
  ["hp.com", "h-p.com", ""],
  ["docs.vercel.app", "d0cs.vercel.app", ""],
  ["shop.hosting.example", "sh0p.hosting.example shophosting.example", "bakery.hosting.example"],
  ["api.hosting.example", "", "ap1.hosting.example"],
  ["eu.fabrikam.example", "e.uf.abri.kam.example", "fabrikam.example"],
]);

imitations("suffix", [
  ["hp.com", "", "hp.net"],
  ["ibm.com", "ibm.net", ""],
  ["weather.com", "weather.net", "weather.vercel.app"],
]);

imitations("typo", [
  ["ibm.com", "", "ibx.com bim.com ibmm.com"],
  ["zoom.us", "zomo.us zooom.us", "zoot.us zomo.com zoomy.us"],
  ["slack.com", "slick.com xslack.com slakc.net slackk.net", "black.com slick.net stuck.com"],
  ["stripe.com", "xtripe.com strype.net", "strobe.com"],
  ["contoso.com", "cantosa.com", "kontosa.com cantosa.net"],
  ["fabrikam.com", "vabrikum.com fbrkam.com", "vabrikum.net vabrukum.com"],
  ["northwind.com", "", "nurthwond.net"],
  ["woodgroves.com", "wuodgrovez.net", ""],
  ["weather.com", "waether.com", "waether.net"],
  ["abc-logistics.example", "abd-logistics.example abd-logistcs.example", "amz-logistics.example"],
  ["abc-markets.example", "abd-market.example", ""],
  ["acme-logistics.example", "apmo-logistics.example", ""],
  ["ab-cd-logistics.example", "axcy-logistics.example", ""],
  ["abc-data-hub.example", "abcdatahubxy.example", ""],
]);

imitations("prefix", [
  ["zoom.us", "zoom.us.thief.test pay.zoom-us.test", "zoom.thief.test zoomus.thief.test"],
  ["zoom.com", "zoomcom.thief.test", ""],
  ["slack.com", "slack.thief.test slack-pay.thief.test", "slick.thief.test"],
  ["fabrikam.com", "fabrikum.thief.test", "fabrikm.thief.test"],
  ["analytics.com", "", "analytics.thief.test analytixs.thief.test"],
  ["analytixs.com", "", "analytics.thief.test"],
]);

imitations("added_words", [
  ["hp.com", "", "hp-billing.com"],
  ["ibm.com", "ibm-billing.com my-ibm-pay.com", "ibmbilling.com ibm-plumbing.com"],
  ["zoom.us", "zoompay.us zoom-hq.us mysecurezoom.us", "zoomhq.us zoom-lenses-pay.us"],
  ["slack.com", "slack-lines-pay.com", "slackhq.net slack-lines.com slacker-pay-lines.com"],
  ["stripe.com", "stripehq.net stripe-nordics.com", "candy-stripe.com stripeless.com"],
  ["fabrikam.com", "nordic-fabrikam.com fabrikamnordic.com", "nordicfabrikam.com nordicfabrikam-oslo.com"],
  ["fabrikam.com", "pay-fabrikum-billing.com", "nordic-fabrikum.com fabrikum-nordic.com"],
  ["woodgroves.com", "nordicwoodgroves.com", ""],
  [
    "acme-billing.example",
    "secure-acne-billing.example acne-billing-secure.example",
    "nordic-acne-billing.example acne-billing-nordic.example",
  ],
  ["acme-billing.example", "billing-acme.example acme-payments.example", "acme-plumbing.example"],
  ["summit-cloud.example", "cloud-summit.example", "summit-bank.example"],
  ["weather.com", "", "weather-pay.com"],
]);

test.each([
  ["stripe.com", "stirpe.com", "letters swapped"],
  ["stripe.com", "strpe.com", "i left out"],
  ["stripe.com", "stripex.net", "x added, .net for .com"],
  ["fabrikam.co.uk", "vabrikum.co.uk", "v for f, u for a"],
  ["stripe.co.uk", "stripe.com", ".com for .co.uk"],
  ["banana.com", "b4n4n4.com", "4 for a"],
  ["acme-billing.example", "acme.bil1ing.example", ". for -, 1 for l"],
  ["stripe.com", "stripe.com.thief.test", "it uses that name, but belongs to thief.test"],
  ["stripe.com", "stripe-pay.com", "words added to stripe"],
  ["acme-billing.example", "billing-acme.example", "the same name with other words around it"],
])("beside %s, the trick of %s is: %s", (known, host, detail) => expect(find(known, host)?.detail).toBe(detail));

test.each([
  ["stripe.net stripe.com", "str1pe.com", "stripe.com"],
  ["stripe.net stripe.com", "stripe.org", "stripe.net"],
  ["slack.net slack.com", "slick.com", "slack.com"],
  ["fabrikam.com fabrikum.com", "vabrikum.com", "fabrikum.com"],
  ["api.acme.example eu.acme.example", "acme-pay.example", "api.acme.example"],
])("among %s, %s is closest to %s", (known, host, resembles) => expect(find(known, host)?.resembles).toBe(resembles));
