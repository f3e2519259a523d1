import type { SIWxSigner } from "@x402/extensions/sign-in-with-x";
import { z } from "zod";
import { HOUR, isoTime, MINUTE } from "@/lib/core/time";
import {
  type Challenge,
  type MerchantResponse,
  type Merchants,
  readChallenge,
  type Unpaid,
} from "@/lib/payments/merchants";
import type { UnpaidCall } from "@/lib/payments/rail";
import { firstBytes } from "@/lib/system/streams";
import { readCarriedQuote } from "./carriers/carried";
import { isSolana } from "./chains/endpoints";
import { isJsonObject, parseBase64Json, parseJsonObject } from "./offers/offer";
import type { Wallet } from "./schemes/scheme";

const NAME = "sign-in-with-x";
const LONGEST_LIFE_MS = HOUR;
const USUAL_LIFE_MS = 5 * MINUTE;

/** Printable ASCII on one line: no field can add a line to the message, or make its bytes a transaction. */
const line = (most: number) =>
  z
    .string()
    .max(most)
    .regex(/^[ -~]*$/);
const time = z.iso.datetime({ offset: true });

const invitationSchema = z.object({
  info: z.object({
    domain: line(300),
    uri: line(2000),
    version: z.literal("1"),
    nonce: z.string().regex(/^[a-zA-Z0-9]{8,128}$/),
    issuedAt: time,
    expirationTime: time.optional(),
    notBefore: time.optional(),
    statement: line(300).optional(),
    requestId: line(200).optional(),
    resources: z.array(line(2000)).max(10).optional(),
  }),
  supportedChains: z.array(z.object({ chainId: z.string(), type: z.string() })),
});

type SigningWallet = Wallet & { merchants: Merchants };
type Invitation = z.output<typeof invitationSchema>;
type Kind = "eip191" | "ed25519";

const kindOf = (network: string): Kind => (isSolana(network) ? "ed25519" : "eip191");

function declaredIn({ headers, body }: Challenge): unknown {
  const quotes = [parseBase64Json(headers["payment-required"] ?? ""), parseJsonObject(body)];
  return quotes.map((quote) => (isJsonObject(quote?.extensions) ? quote.extensions[NAME] : undefined)).find(Boolean);
}

/** The invitation, or why it is not signed. A resource such as `urn:recap:` would grant powers, so none leaves the site. */
function checked(declared: unknown, url: URL): Invitation | string {
  const parsed = invitationSchema.safeParse(declared);
  if (!parsed.success) return "its message is not one that Tripwire signs";
  const { domain, uri, resources = [] } = parsed.data.info;
  const isOwn = (address: string): boolean =>
    address.startsWith("https://") && URL.parse(address)?.origin === url.origin;
  return domain === url.host && [uri, ...resources].every(isOwn)
    ? parsed.data
    : `its message is not for ${url.host} alone`;
}

/** The header that proves one account, or undefined when the merchant or the wallet has no account of that kind. */
async function proofOf({ info, supportedChains }: Invitation, type: Kind, url: URL, wallet: Wallet) {
  const chains = supportedChains
    .filter((chain) => chain.type === type && kindOf(chain.chainId) === type)
    .map(({ chainId }) => chainId)
    .filter((chainId) => /^(eip155:\d{1,15}|solana:\w{32})$/.test(chainId));
  const chainId = chains.find((id) => wallet.networks.includes(id)) ?? chains[0];
  if (!chainId) return undefined;
  const now = Date.now();
  const isBrief = Date.parse(info.expirationTime ?? "") <= now + LONGEST_LIFE_MS;
  const expirationTime = isBrief ? info.expirationTime : isoTime(now + USUAL_LIFE_MS);
  const { createSIWxPayload, encodeSIWxHeader } = await import("@x402/extensions/sign-in-with-x");
  try {
    // The package types a Solana signer's arguments more loosely than Solana's own library does.
    const signer = (await (type === "ed25519" ? wallet.solanaSigner() : wallet.account())) as SIWxSigner;
    return encodeSIWxHeader(await createSIWxPayload({ ...info, expirationTime, chainId, type }, signer, url));
  } catch {
    return undefined;
  }
}

/** Where a 402 offers a sign-in, asks again as each account that may have paid, until one is let in. */
async function signIn(
  { request, signal, maySignIn }: UnpaidCall,
  first: Challenge,
  wallet: SigningWallet,
): Promise<Unpaid> {
  if (!declaredIn(first) || NAME in request.headers) return { challenge: first };
  const url = new URL(request.url);
  let challenge = first;
  const shutOut = (notSignedIn: string): Unpaid => ({ challenge: { ...challenge, notSignedIn } });
  if (!(await maySignIn?.(url.hostname)))
    return shutOut("this agent has bought nothing there, and the policy does not list it as a known payee");

  let why = "the wallet cannot sign for any of its networks";
  for (const kind of new Set(wallet.networks.map(kindOf))) {
    const invitation = checked(declaredIn(challenge) ?? declaredIn(first), url);
    if (typeof invitation === "string") return shutOut(invitation);
    const proof = await proofOf(invitation, kind, url, wallet);
    if (!proof) continue;
    const signedIn = { ...request, headers: { ...request.headers, [NAME]: proof } };
    const exchange = await wallet.merchants.call(signedIn, { signal });
    if (exchange.state !== "answered") {
      // It may have let the wallet in, so the quote is dropped: paying could buy the same thing twice.
      challenge = { headers: {}, body: Buffer.alloc(0), isWhole: true };
      return shutOut(`it did not answer: ${exchange.reason}`);
    }
    const { response } = exchange;
    if (response.status === 402) challenge = await readChallenge(response);
    else if (response.status === 401 || response.status === 403) await firstBytes(response.body, 0);
    else return { response };
    why = "it did not take the wallet's proof";
  }
  return shutOut(why);
}

/** Signs in where a 402 offers that, and then looks for a quote inside whatever else was answered. */
export async function readUnpaid(call: UnpaidCall, response: MerchantResponse, wallet: SigningWallet): Promise<Unpaid> {
  const answer = response.status === 402 ? await signIn(call, await readChallenge(response), wallet) : { response };
  return "response" in answer ? readCarriedQuote(call.request, answer.response) : answer;
}
