const UNITS_PER_USD = 1_000_000;
const MAX_QUOTE_LENGTH = 64 * 1024;

interface X402Quote {
  accepts?: { amount?: string; maxAmountRequired?: string }[];
}

async function startOfBody({ body }: Response): Promise<string> {
  let text = "";
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += chunk;
    if (text.length > MAX_QUOTE_LENGTH) break;
  }
  return text;
}

/**
 * What an x402 reply seems to ask, taking its token for a six-decimal dollar. It only lowers the caller's ceiling, so
 * that a one-cent call is judged as one cent. The server reads the real price itself and blocks a higher one.
 */
export async function askingPriceUsd(response: Response): Promise<number | undefined> {
  try {
    const header = response.headers.get("payment-required");
    if (header) await response.body?.cancel();
    const quote: X402Quote = JSON.parse(header ? atob(header) : await startOfBody(response));
    const dearest = Math.max(...(quote.accepts ?? []).map((offer) => Number(offer.amount ?? offer.maxAmountRequired)));
    return dearest >= 1 ? dearest / UNITS_PER_USD : undefined;
  } catch {
    return undefined;
  }
}
