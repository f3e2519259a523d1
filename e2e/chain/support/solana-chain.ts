import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import {
  AccountRole,
  type Address,
  address,
  appendTransactionMessageInstruction,
  blockhash,
  createTransactionMessage,
  generateKeyPairSigner,
  getAddressCodec,
  getBase58Decoder,
  getBase64EncodedWireTransaction,
  getCompiledTransactionMessageDecoder,
  getProgramDerivedAddress,
  getSignatureFromTransaction,
  getTransactionDecoder,
  getU64Encoder,
  type KeyPairSigner,
  pipe,
  setTransactionMessageFeePayerSigner,
  setTransactionMessageLifetimeUsingBlockhash,
  signTransactionMessageWithSigners,
} from "@solana/kit";
import { MEMO_PROGRAM_ADDRESS, SOLANA_DEVNET_CAIP2, TOKEN_PROGRAM_ADDRESS, USDC_DEVNET_ADDRESS } from "@x402/svm";
import { FailedTransactionMetadata, LiteSVM } from "litesvm";

const [MINT, TOKEN_PROGRAM] = [address(USDC_DEVNET_ADDRESS), address(TOKEN_PROGRAM_ADDRESS)];
const ASSOCIATED_TOKEN_PROGRAM = address("ATokenGPvbdGVxr1b2hvZbsiqW5xWH25efTNsLJA8knL");
const DEVNET_GENESIS = "EtWTRABZaYq6iMfeYKouRu166VU2xqa1wcaWoxPkrZBG";
export const BLOCKHASH_BLOCKS = 150;
export const FINALITY_BLOCKS = 32;
/** Skipped slots keep the two numbers apart on a real cluster. */
const SLOTS_AHEAD_OF_HEIGHT = 1000;
const RENT = 10_000_000n;

const keys = getAddressCodec();
const blockhashAt = (slot: number) => getBase58Decoder().decode(createHash("sha256").update(String(slot)).digest());
const decode = (wire: string) => getTransactionDecoder().decode(Buffer.from(wire, "base64"));
const defaults = () => ({
  genesis: DEVNET_GENESIS,
  isDown: false,
  firstSlot: 0,
  indexLag: 0,
  pageSize: 1000,
  transactionsLeft: Infinity,
});

/**
 * litesvm runs the real token and memo programs and checks signatures. It has no blocks and no server, so slots,
 * finality, the life of a blockhash and the JSON-RPC methods are this file's.
 */
export async function startSolanaChain() {
  const svm = new LiteSVM().withBlockhashCheck(false);
  const settings = defaults();
  const issued = new Map<string, number>();
  const times = new Map<number, number>();
  const landed: ReturnType<typeof execute>[] = [];
  let slot = 5000;

  const slotAt = ({ commitment = "finalized" } = {}) => (commitment === "finalized" ? slot - FINALITY_BLOCKS : slot);
  const inContext = (value: unknown, options?: object) => ({ context: { slot: slotAt(options) }, value });
  const timeOf = (at: number) => times.get(at) ?? Math.floor(Date.now() / 1000);
  const put = (at: Address, data: Buffer) =>
    svm.setAccount({ address: at, data, lamports: RENT, programAddress: TOKEN_PROGRAM, executable: false } as never);

  function dataOf(account: Address) {
    const found = svm.getAccount(account);
    return found.exists && found.programAddress === TOKEN_PROGRAM ? Buffer.from(found.data) : undefined;
  }

  const tokenBalances = (accounts: Address[]) =>
    accounts.flatMap((account, accountIndex) => {
      const data = dataOf(account);
      if (data?.length !== 165) return [];
      const uiTokenAmount = { amount: String(data.readBigUInt64LE(64)), decimals: 6 };
      return [{ accountIndex, mint: keys.decode(data), owner: keys.decode(data, 32), uiTokenAmount }];
    });

  function isAlive(wire: string) {
    const { lifetimeToken } = getCompiledTransactionMessageDecoder().decode(decode(wire).messageBytes);
    return slot <= (issued.get(lifetimeToken) ?? 0) + BLOCKHASH_BLOCKS;
  }

  function execute(wire: string) {
    const transaction = decode(wire);
    const { staticAccounts, instructions } = getCompiledTransactionMessageDecoder().decode(transaction.messageBytes);
    const memo = instructions.find((step) => staticAccounts[step.programAddressIndex] === MEMO_PROGRAM_ADDRESS)?.data;
    const preTokenBalances = tokenBalances(staticAccounts);
    const result = svm.sendTransaction(transaction as never);
    times.set(++slot, timeOf(slot));
    const err = result instanceof FailedTransactionMetadata ? result.toString() : null;
    return {
      signature: getSignatureFromTransaction(transaction),
      slot,
      err,
      memo: memo ? `[${memo.length}] ${Buffer.from([...memo]).toString()}` : null,
      accounts: staticAccounts,
      wire,
      meta: { err, preTokenBalances, postTokenBalances: tokenBalances(staticAccounts) },
    };
  }

  const find = (signature: string) => landed.find((entry) => entry.signature === signature);

  const methods = {
    getGenesisHash: () => settings.genesis,
    getFirstAvailableBlock: () => settings.firstSlot,
    getBlockTime: timeOf,
    getEpochInfo: (options: object) => ({
      absoluteSlot: slotAt(options),
      blockHeight: slotAt(options) - SLOTS_AHEAD_OF_HEIGHT,
    }),
    getLatestBlockhash(options: object) {
      const at = slotAt(options);
      issued.set(blockhashAt(at), at);
      const value = { blockhash: blockhashAt(at), lastValidBlockHeight: at - SLOTS_AHEAD_OF_HEIGHT + BLOCKHASH_BLOCKS };
      return { context: { slot: at }, value };
    },
    getAccountInfo(account: Address, options: object) {
      const data = dataOf(account);
      return inContext(data ? { owner: TOKEN_PROGRAM, data: [data.toString("base64"), "base64"] } : null, options);
    },
    simulateTransaction(wire: string, options: object) {
      const result = svm.withSigverify(false).simulateTransaction(decode(wire) as never);
      svm.withSigverify(true);
      const err = result instanceof FailedTransactionMetadata ? result.toString() : null;
      return inContext({ err: isAlive(wire) ? err : "BlockhashNotFound" }, options);
    },
    /** As without preflight: one that is stale or a repeat is dropped in silence. */
    sendTransaction(wire: string) {
      const signature = getSignatureFromTransaction(decode(wire));
      if (isAlive(wire) && !find(signature)) landed.push(execute(wire));
      return signature;
    },
    getSignatureStatuses: (signatures: string[]) =>
      inContext(
        signatures.map(find).map((entry) => (entry ? { err: entry.err, confirmationStatus: "confirmed" } : null)),
      ),
    getSignaturesForAddress(account: Address, options: { before?: string; minContextSlot?: number; limit: number }) {
      const newest = slotAt(options as object) - settings.indexLag;
      if (newest < (options.minContextSlot ?? 0)) throw new Error("Minimum context slot has not been reached");
      const kept = landed.filter((entry) => entry.slot >= settings.firstSlot && entry.slot <= newest);
      const own = kept.filter(({ accounts }) => accounts.includes(account)).reverse();
      const start = own.findIndex(({ signature }) => signature === options.before) + 1;
      const page = own.slice(start, start + Math.min(options.limit, settings.pageSize));
      return page.map(({ signature, slot, err, memo }) => ({ signature, slot, err, memo }));
    },
    getTransaction(signature: string) {
      const entry = find(signature);
      return entry ? { blockTime: timeOf(entry.slot), transaction: [entry.wire, "base64"], meta: entry.meta } : null;
    },
  };

  const server = createServer(async (request, response) => {
    const { id, method, params = [] } = (await json(request)) as { id: 1; method: keyof typeof methods; params?: [] };
    const send = (answer: object) =>
      response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
    if (settings.isDown) return void response.writeHead(503).end();
    if (method === "getTransaction" && settings.transactionsLeft-- <= 0) return void response.writeHead(429).end();
    try {
      send({ result: (methods[method] as (...params: unknown[]) => unknown)(...params) });
    } catch (error) {
      send({ error: { code: -32016, message: String(error) } });
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  async function tokenAccountOf(owner: string) {
    const seeds = [address(owner), TOKEN_PROGRAM, MINT].map((seed) => keys.encode(seed));
    return (await getProgramDerivedAddress({ programAddress: ASSOCIATED_TOKEN_PROGRAM, seeds }))[0];
  }

  async function openAccount(owner: string, micros = 0) {
    const account = await tokenAccountOf(owner);
    const data = Buffer.concat([Buffer.from([...keys.encode(MINT), ...keys.encode(address(owner))])], 165);
    data.writeBigUInt64LE(BigInt(micros), 64);
    data[108] = 1;
    if (!dataOf(account)) put(account, data);
    return account;
  }

  async function withLamports() {
    const signer = await generateKeyPairSigner();
    svm.airdrop(signer.address, (1000n * RENT) as never);
    return signer;
  }

  const mint = Buffer.alloc(82);
  mint.set([6, 1], 44);
  put(MINT, mint);
  const treasury = await withLamports();
  await openAccount(treasury.address, 10 ** 12);

  /** A plain transfer, as a wallet app would make it. */
  async function transfer(from: KeyPairSigner, to: string, micros: number) {
    const accounts = [
      { address: await tokenAccountOf(from.address), role: AccountRole.WRITABLE },
      { address: await openAccount(to), role: AccountRole.WRITABLE },
      { address: from.address, role: AccountRole.READONLY_SIGNER, signer: from },
    ];
    const data = Uint8Array.of(3, ...getU64Encoder().encode(micros));
    const recent = blockhash(methods.getLatestBlockhash({ commitment: "confirmed" }).value.blockhash);
    const signed = await pipe(
      createTransactionMessage({ version: 0 }),
      (message) => setTransactionMessageFeePayerSigner(treasury, message),
      (message) =>
        setTransactionMessageLifetimeUsingBlockhash({ blockhash: recent, lastValidBlockHeight: 0n }, message),
      (message) => appendTransactionMessageInstruction({ programAddress: TOKEN_PROGRAM, accounts, data }, message),
      signTransactionMessageWithSigners,
    );
    return methods.sendTransaction(getBase64EncodedWireTransaction(signed));
  }

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    network: SOLANA_DEVNET_CAIP2 as `solana:${string}`,
    treasury: treasury.address,
    settings,
    withLamports,
    openAccount,
    transfer,
    mint: (to: string, micros: number) => transfer(treasury, to, micros),
    balanceOf: async (owner: string) => Number(dataOf(await tokenAccountOf(owner))?.readBigUInt64LE(64) ?? 0),
    /** The ids of the transactions that this owner signed, and that succeeded. */
    sentBy: (owner: string) =>
      landed.filter(({ err, wire }) => !err && owner in decode(wire).signatures).map(({ signature }) => signature),
    advance: (blocks: number) => void (slot += blocks),
    reset: () => void Object.assign(settings, defaults()),
    close: () => (server.closeAllConnections(), new Promise((done) => server.close(done))),
  };
}

export type SolanaTestChain = Awaited<ReturnType<typeof startSolanaChain>>;
