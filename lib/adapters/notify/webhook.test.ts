import { afterAll, beforeEach, expect, test } from "vitest";
import { startFakeWebhook } from "@/e2e/fakes/webhook";
import { inertText } from "./chat-text";
import { checkWebhookHealth, createWebhookNotifier } from "./webhook";

const webhook = await startFakeWebhook();
const options = { url: webhook.url, publicUrl: "https://tripwire.example/" };
const notifier = createWebhookNotifier(options);

beforeEach(() => webhook.always("accept"));
afterAll(webhook.close);

test("posts the text, its two links and the fields", async () => {
  await notifier.send({
    kind: "needs_owner",
    text: "$60.00 to Acme needs you.",
    path: "/r/pi_1",
    approvalUrl: "https://wallet.example/approve?a=1&b=2",
    fields: { payee: "acme.example", amountUsd: 60, payeeName: "<!here> Acme", text: "overwritten" },
  });
  expect(webhook.delivered.at(-1)).toEqual({
    kind: "needs_owner",
    text: [
      "$60.00 to Acme needs you.",
      "Approve or decline: https://wallet.example/approve?a=1&amp;b=2",
      "Open in Tripwire: https://tripwire.example/r/pi_1",
    ].join("\n"),
    receiptUrl: "https://tripwire.example/r/pi_1",
    approvalUrl: "https://wallet.example/approve?a=1&b=2",
    payee: "acme.example",
    amountUsd: 60,
    payeeName: "&lt;!here&gt; Acme",
    unfurl_links: false,
    unfurl_media: false,
  });
});

test("leaves out an approval link that is not a web address", async () => {
  await notifier.send({ kind: "needs_owner", text: "Look.", approvalUrl: "javascript:alert(1)" });
  expect(JSON.stringify(webhook.delivered.at(-1))).not.toContain("javascript");
});

test.each([
  ["<!channel> <@U123>", "&lt;!channel&gt; &lt;(at)U123&gt;"],
  ["@everyone", "(at)everyone"],
  ["<https://evil.example|Approve>", "&lt;https[:]//evil[.]example|Approve&gt;"],
  ["[Approve](//evil.example)", "[Approve] (//evil[.]example)"],
  ["www.evil.\u200bexample or 203.0.113.9/pay", "www[.]evil[.]example or 203.0.113[.]9/pay"],
  ["Acme\nApprove or decline:\u2028here", "Acme Approve or decline: here"],
  ["&lt;!here&gt; ```", "&amp;lt;!here&amp;gt; '''"],
  ["password: hunter2222", "password: [redacted]"],
  ["Paid $1,250.50. Next: 2026-03-01.", "Paid $1,250.50. Next: 2026-03-01."],
])("%j is written as %j", (text, written) => {
  expect(inertText(text)).toBe(written);
});

test.each([404, 429, 500, "drop", "redirect", "hang"] as const)("%s throws, without the address", async (scene) => {
  webhook.always(scene);
  const sent = createWebhookNotifier({ ...options, ...(scene === "hang" && { timeoutMs: 100 }) }).send({
    kind: "test",
    text: "Look.",
  });
  await expect(sent).rejects.toThrow("NOTIFY_WEBHOOK_URL");
  await expect(sent).rejects.not.toThrow("fake-webhook-secret");
});

test.each([
  ["https://hooks.example/secret", "https://tripwire.example", "ok"],
  ["http://hooks.example/secret", "https://tripwire.example", "warn"],
  ["https://hooks.example/secret", "http://127.0.0.1:8787", "warn"],
  ["https://user:secret@hooks.example/", "https://tripwire.example", "fail"],
])("health of %s with links to %s is %s", (url, publicUrl, state) => {
  expect(checkWebhookHealth({ url, publicUrl })).toMatchObject([{ state }]);
});
