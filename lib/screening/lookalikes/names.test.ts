import { expect, test } from "vitest";
import { payeeOf } from "@/lib/screening/payee";
import { domainOf } from "./domain";
import { NameIndex } from "./names";

const KNOWN: [payee: string, name?: string][] = [
  ["zoom.us"],
  ["zoom.example"],
  ["ibm.com"],
  ["weather.example"],
  ["weather-api.example"],
  ["contoso.example"],
  ["ctso.example", "Contoso"],
  ["late.example", "Contoso"],
  ["hp.example", "HP"],
  ["x.example", "X"],
  ["hosting.example", "Hosting Ltd"],
  ["ch.example", "Cloud Host"],
  ["nw.example", "Northwind"],
  ["fb.example", "Fabrikam"],
  ["wg.example", "Woodgrove Unit A"],
  ["long.example", "Long Winded Name"],
];

function find(name: string) {
  const index = new NameIndex();
  for (const [payee, stated] of KNOWN) index.add(payee, stated, domainOf(payeeOf(payee)));
  return index.find(name);
}

test.each([
  ["a name read from a domain, for its first holder", "Zoom", "zoom.us"],
  ["a stated name, before one read from a domain", "Contoso", "ctso.example"],
  ["a stated name of two letters", "HP", "hp.example"],
  ["a stated name of common words", "Cloud Host", "ch.example"],
  ["a name between fillers", "Official Secure Zoom Billing Team", "zoom.us"],
  ["a name before an aside", "Zoom - Dublin", "zoom.us"],
  ["a name inside an aside", "Dublin (Zoom)", "zoom.us"],
  ["a name with a dotted legal form", "Zoom S.A.R.L.", "zoom.us"],
  ["a name with an invisible character", "Zo\u200bom", "zoom.us"],
  ["a misspelling of nine letters", "Northwand", "nw.example"],
  ["a misspelling with a legal form", "Northwand GmbH", "nw.example"],
  ["a misspelling in the last word", "Long Winded Nam", "long.example"],
])("recognises %s", (_, name, resembles) => {
  expect(find(name)).toEqual({ resembles, kind: "name", detail: "it goes by that payee's name" });
});

test.each([
  ["three letters read from a domain", "IBM"],
  ["a single letter", "X"],
  ["a common word, stated", "Hosting"],
  ["a common word, read from a domain", "Weather"],
  ["a description of a service", "Weather API"],
  ["a name after another word", "Camera Zoom"],
  ["a name before another word", "Zoom Lenses"],
  ["a misspelling of a shorter name", "Fabrikamp"],
  ["a misspelling that is itself short", "Northwnd"],
  ["the next in a lettered series", "Woodgrove Unit B"],
  ["the next in a numbered series", "Woodgrove Unit 2"],
  ["no name", ""],
])("leaves alone %s", (_, name) => expect(find(name)).toBeUndefined());
