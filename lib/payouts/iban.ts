import { countrySpecs } from "ibantools";

/** Whether it is written as an IBAN, in capitals and without spaces. */
export function isIban(text: string): boolean {
  return /^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(text);
}

/** The two digits that must follow the country, by ISO 13616. */
export function ibanCheckDigits(country: string, account: string): string {
  const digits = `${account}${country}00`.replace(/[A-Z]/g, (letter) => String(parseInt(letter, 36)));
  return String(98n - (BigInt(digits) % 97n)).padStart(2, "0");
}

/**
 * An account's number at its own bank, from its IBAN or from a local number, with or without the bank's code before it.
 * Where a country has no IBAN, the number is taken whole.
 */
export function numberAtBank(country: string, number: string): string {
  const { chars, bank_identifier: bank, branch_indentifier: branch } = countrySpecs[country] ?? {};
  // Each is a range such as "4-9", counted from after the country and the check digits.
  const routingLength = Math.max(...[bank, branch].map((range) => (range ? Number(range.split("-")[1]) + 1 : 0)));
  return (chars ? number.slice(4 + routingLength - chars) : number).replace(/^0+/, "");
}
