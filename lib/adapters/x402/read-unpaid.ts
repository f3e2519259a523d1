import { type MerchantResponse, readChallenge, type Unpaid } from "@/lib/payments/merchants";
import type { UnpaidCall } from "@/lib/payments/rail";
import { readCarriedQuote } from "./carriers/carried";
import { signIn, type SigningWallet } from "./sign-in";

/** Signs in where a 402 offers that, and then looks for a quote inside whatever else was answered. */
export async function readUnpaid(call: UnpaidCall, response: MerchantResponse, wallet: SigningWallet): Promise<Unpaid> {
  const answer = response.status === 402 ? await signIn(call, await readChallenge(response), wallet) : { response };
  return "response" in answer ? readCarriedQuote(call.request, answer.response) : answer;
}
