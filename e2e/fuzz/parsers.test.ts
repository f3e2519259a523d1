import { readFileSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mppChallenge, offer } from "@/e2e/fakes/merchant/quotes";
import { anIntent } from "@/e2e/support/intents";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { signDelivery, verifyDelivery } from "@/lib/adapters/airwallex/webhook";
import { outcomeOf } from "@/lib/adapters/kite/outcome";
import { readAnswer } from "@/lib/adapters/kite/reply";
import { isValued } from "@/lib/adapters/x402/offers/offer";
import { readOffers } from "@/lib/adapters/x402/offers/read-offers";
import { submit } from "@/lib/http/routes/intents";
import { verifyLedger } from "@/lib/reports/verify";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { policySchema } from "@/lib/ladder/policy";
import { compileRules } from "@/lib/ladder/rules";
import { readLessonsFile } from "@/lib/lessons/file";
import { readEntriesClosely } from "@/lib/lessons/file-entries";
import { requirePayment } from "@/lib/payments/state/rows";
import { parseMail } from "@/lib/payouts/suppliers/inbox/mail";
import { offlineCompiler } from "@/lib/policy/english/offline-compiler";
import { splitSentences } from "@/lib/policy/english/sentences";
import { decryptArchive, encryptArchive } from "@/lib/ops/backup/archive";
import { parseJsonText } from "@/lib/system/json-file";
import { damagedJson, damagedText, fuzz, unlessRefused } from "./damage";

test("a damaged intent is refused or judged, never paid to a denied payee, and the ledger holds", async () => {
  const { runtime } = await testRuntime({ policy: { autoPause: false, duplicateWindowMinutes: 0 } });
  const intentFor = (payee: string) =>
    anIntent({
      payee,
      url: `https://${payee}/a`,
      method: "POST",
      headers: { a: "b" },
      body: { n: [1] },
      vendorText: "x",
    });
  const endings = new Set<string>();
  await fuzz(fc.oneof(...["searchapi.example", "mixer.example"].map(intentFor).map(damagedJson)), async (body) => {
    const reply = await submit.answer(new Request("http://localhost/api/intents", { method: "POST", body }), runtime);
    expect([202, 400]).toContain(reply.status);
    await runtime.worker.settled();
    if (!reply.ok) return;
    const { status, code, payee, intent } = await requirePayment(runtime.db.read, (await reply.json()).id);
    endings.add(code ?? status);
    if ([payee, intent.url && new URL(intent.url).hostname].includes("mixer.example")) expect(status).toBe("blocked");
  });
  expect([...endings]).toEqual(expect.arrayContaining(["approved", "payee_denied"]));
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("a policy that is accepted can be compiled, and reads back as itself", () =>
  fuzz(damagedJson(JSON.parse(readFileSync("policy.example.json", "utf8"))), async (text) => {
    const policy = await unlessRefused(() => parseJsonText(text, policySchema(), "policy.json"));
    if (!policy) return;
    expect(compileRules(policy, 1).capMicros).toBeLessThanOrEqual(compileRules(policy, 1).allowanceMicros);
    expect(parseJsonText(JSON.stringify(policy), policySchema(), "policy.json")).toEqual(policy);
  }));

test("a damaged quote never has a price that is negative, fractional or not a number", () => {
  const v2 = damagedJson({ x402Version: 2, resource: { url: "https://a.example" }, accepts: [offer(0.01)] });
  const v1 = damagedJson({
    x402Version: 1,
    accepts: [{ ...offer(0.01), network: "base", maxAmountRequired: "10000" }],
  });
  return fuzz(fc.tuple(v2, v1, damagedText(mppChallenge(0.01))), ([header, body, challenge]) => {
    const headers = { "payment-required": Buffer.from(header).toString("base64"), "www-authenticate": challenge };
    for (const { priceMicros } of readOffers({ headers, body: Buffer.from(body), isWhole: true }).offers.filter(
      isValued,
    )) {
      expect(Number.isInteger(priceMicros) && priceMicros >= 0).toBe(true);
    }
  });
});

test("damaged kpass output about a pending payment is never paid, and never unpaid", () => {
  const pending = {
    _version: "1",
    status: "error",
    error_code: "payment_outcome_pending",
    details: { retry_after_seconds: 60, tx_hash: "0x1" },
  };
  return fuzz(fc.tuple(damagedJson(pending), fc.constantFrom("first", "repeat")), ([stdout, attempt]) => {
    expect(outcomeOf(readAnswer("kpass", { state: "exited", exitCode: 7, stdout }), attempt).state).toBe("unknown");
  });
});

test("a damaged webhook is refused unless it is signed as it stands", () => {
  const sound = { id: "evt_1", name: "payout.transfer.paid", data: { object: { id: "t1", status: "PAID" } } };
  const genuine = signDelivery("secret", 0, JSON.stringify(sound));
  return fuzz(damagedJson(sound), async (body) => {
    await unlessRefused(() => verifyDelivery("secret", signDelivery("secret", 0, body), 0));
    const swapped = await unlessRefused(() => verifyDelivery("secret", { ...genuine, body: Buffer.from(body) }, 0));
    expect(swapped !== undefined).toBe(body === JSON.stringify(sound));
  });
});

test("a damaged lesson never takes its neighbour with it unreported", () => {
  const lesson = {
    id: "a",
    tool: "^Bash$",
    field: "command",
    pattern: "rm -rf",
    unless: "tmp",
    severity: "block",
    lesson: "No.",
    redact: false,
  };
  const path = join(scratchFolder(), "lessons.json");
  return fuzz(damagedJson(lesson), (entry) => {
    writeFileSync(path, `[${JSON.stringify({ ...lesson, id: "neighbour" })}, ${entry}]`);
    const { lessons, problems } = readLessonsFile(path, [], readEntriesClosely);
    expect(lessons.some(({ id }) => id === "neighbour") || problems.length > 0).toBe(true);
  });
});

test("every sentence, however damaged, is expressed or given a reason", () => {
  const text =
    "The ops agent can spend at most $70 per payment. Block fastcash.example and quick.example. Each agent can spend at most $20 a day.";
  const vocabulary = { policy: demoPolicy(), agents: Object.keys(demoPolicy().agents) };
  return fuzz(damagedText(text), async (damaged) => {
    const sentences = splitSentences(damaged);
    const { readings } = await offlineCompiler.compile(sentences, vocabulary);
    expect(readings.filter(({ edits, reason }) => edits.length > 0 || reason)).toHaveLength(sentences.length);
  });
});

test("damaged mail is read or refused", () => {
  const parts = [
    "From: A <a@vendor.example>",
    "Subject: =?utf-8?Q?Hi?=",
    'Content-Type: multipart/alternative; boundary="b"',
    "",
    "--b",
  ];
  const html = [
    "Content-Type: text/html; charset=iso-8859-1",
    "Content-Transfer-Encoding: quoted-printable",
    "",
    "<p>Nothing=20arrived</p>",
    "--b--",
  ];
  return fuzz(damagedText([...parts, ...html].join("\r\n")), async (mail) => {
    const read = await unlessRefused(() => parseMail(Buffer.from(mail)));
    expect(typeof (read?.text ?? "")).toBe("string");
  });
});

test("a backup with any byte changed, or cut anywhere, never opens", async () => {
  const whole = await buffer(
    await encryptArchive({}, Readable.from([Buffer.from("data")]), "a long enough passphrase"),
  );
  const path = join(scratchFolder(), "backup");
  const open = async () => {
    for await (const chunk of decryptArchive(path, "a long enough passphrase")) void chunk;
    return "opened";
  };
  // Each try derives a key, which is slow on purpose.
  const share = 0.02;
  await fuzz(
    fc.tuple(fc.nat(whole.length - 1), fc.nat(255)),
    async ([at, mask]) => {
      writeFileSync(
        path,
        mask === 0 ? whole.subarray(0, at) : whole.map((byte, place) => (place === at ? byte ^ mask : byte)),
      );
      expect(await unlessRefused(open)).toBeUndefined();
    },
    share,
  );
});
