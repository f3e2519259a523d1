/** Whether it is written as an IBAN, in capitals and without spaces. */
export function isIban(text: string): boolean {
  return /^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(text);
}

/** The two digits that must follow the country, by ISO 13616. */
export function ibanCheckDigits(country: string, account: string): string {
  const digits = `${account}${country}00`.replace(/[A-Z]/g, (letter) => String(parseInt(letter, 36)));
  return String(98n - (BigInt(digits) % 97n)).padStart(2, "0");
}
