import type { Page } from "@playwright/test";
import { anIntent } from "@/e2e/support/intents";
import { runTripwire, type Server } from "@/e2e/support/server";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import {
  addVirtualAuthenticator,
  card,
  enterToken,
  openIncident,
  press,
  submit,
  visit,
  whenInteractive,
} from "./actions";
import { expect, test } from "./fixtures";

const policy = { allowanceUsd: 100, perPaymentCapUsd: 75, ownerMinUsd: 0.5, knownPayees: ["searchapi.example"] };

test.use({ serverOptions: { env: GUARDED, policy }, viewport: { width: 390, height: 844 } });

const signIn = (page: Page, token = TOKENS.owner) => enterToken(page, token);

async function enrol(page: Page) {
  await addVirtualAuthenticator(page);
  await visit(page, "/passkeys");
  await signIn(page);
  await press(page, "Add a passkey");
  await page.getByLabel("Name").fill("Phone");
  await press(page, "Create on this device");
  await expect(page.getByRole("table", { name: "Passkeys" })).toContainText("Phone");
}

async function statusOf(server: Server, id: string) {
  return (await server.call("GET", `/api/receipts/${id}`)).body.status;
}

async function waitingPayment(server: Server, amountUsd: number): Promise<string> {
  const { id } = (await server.call("POST", "/api/intents", anIntent({ amountUsd }), { token: TOKENS.agent })).body;
  await expect.poll(() => statusOf(server, id)).toBe("pending_human");
  return id;
}

test("on a phone, the owner enrols a passkey and approves with it, and its answer is good for nothing else", async ({
  page,
  server,
}) => {
  const [first, second] = [await waitingPayment(server, 0.6), await waitingPayment(server, 0.7)];
  const approve = (id: string, assertion?: unknown) =>
    server.call("POST", `/api/stepup/${id}?wait=3`, { answer: "approved", assertion });

  await test.step("enrol", async () => {
    await enrol(page);
    expect((await approve(first)).status).toBe(403);
  });

  await test.step("approve, while the answer is tried on another payment", async () => {
    let assertion: unknown;
    let whileUnspent: number | undefined;
    await page.route(`**/api/stepup/${first}*`, async (route) => {
      assertion = route.request().postDataJSON().assertion;
      if (assertion) whileUnspent = (await approve(second, assertion)).status;
      await route.continue();
    });
    await visit(page, `/r/${first}`);
    await press(page, /^Approve/);
    await expect.poll(() => statusOf(server, first)).toBe("approved");
    expect(whileUnspent).toBe(403);
    expect((await approve(second, assertion)).status).toBe(403);
    expect((await approve(first, assertion)).status).toBe(409);
    expect(await statusOf(server, second)).toBe("pending_human");
  });

  await test.step("an answer for a new key cannot be replayed for a second one", async () => {
    await visit(page, "/agents");
    await press(page, "New key");
    await page.getByLabel("Agent name").fill("scout");
    const confirmed = page.waitForResponse((response) => response.url().endsWith("/api/agent-keys") && response.ok());
    await press(page, "Create key");
    const replay = await server.call("POST", "/api/agent-keys", (await confirmed).request().postDataJSON());
    expect(replay).toMatchObject({ status: 403, body: { error: expect.stringContaining("answer was refused") } });
  });

  await test.step("on an IP address, approving points to localhost and declining works", async () => {
    await visit(page, `${server.url}/r/${second}`);
    await signIn(page);
    await press(page, /^Approve/);
    await expect(page.getByText(`open http://localhost:${server.port}/r/${second}`)).toBeVisible();
    await press(page, "Dismiss");
    await press(page, "Decline");
    await expect.poll(() => statusOf(server, second)).toBe("blocked");
  });

  await test.step("the command line resets a lost passkey", async () => {
    const { code, stdout } = await runTripwire(["passkeys", "reset", "--json"], server);
    expect([code, JSON.parse(stdout)]).toEqual([0, { removed: 1 }]);
    await visit(page, "/passkeys");
    await signIn(page);
    await expect(page.getByText("No passkey yet")).toBeVisible();
  });

  await test.step("an invitation's link enrols the device that opens it", async () => {
    await visit(page, (await server.call("POST", "/api/passkeys/invitations")).body.url);
    await press(page, "Create on this device");
    await expect(page.getByRole("table", { name: "Passkeys" })).toContainText("My device");
    expect((await server.call("GET", "/api/ledger/verify")).body.ok).toBe(true);
  });
});

test("an alert's link survives sign-in, and asks only once", async ({ page, server, baseURL }) => {
  const link = `${baseURL}/r/${await waitingPayment(server, 0.6)}`;
  await page.route("https://chat.example/", (route) =>
    route.fulfill({ contentType: "text/html", body: `<a href="${link}">Review</a>` }),
  );
  const follow = async () => {
    await page.goto("https://chat.example/");
    await page.getByRole("link", { name: "Review" }).click();
  };

  await follow();
  await whenInteractive(page);
  await page.getByLabel("Token").fill("not the token");
  await press(page, "Sign in");
  await expect(page.getByText("That token is not right")).toBeVisible();
  await signIn(page);
  await expect(page).toHaveURL(link);
  await follow();
  await expect(page.getByRole("button", { name: /^Approve/ })).toBeVisible();
});

test("a viewer only reads, and the owner makes, rotates and revokes a key", async ({ page, server }) => {
  const holder = async (token: string) => (await server.call("GET", "/api/session", undefined, { token })).body.agentId;
  const agentId = "<b>scout</b>";
  const takeKey = async () => {
    const dialog = page.getByRole("dialog", { name: `New key for ${agentId}` });
    const key = await dialog.getByText(/^twk_\w+$/).innerText();
    await expect(dialog.getByText(/^new OpenAI/)).toContainText(key);
    await page.keyboard.press("Escape");
    await press(page.getByRole("dialog", { name: "Close without the key?" }), "Go back");
    await dialog.getByRole("button", { name: "Done" }).click();
    return key;
  };
  const manage = (key: string) => page.getByRole("button", { name: `Manage key ${key.slice(0, 8)}` }).click();

  const signInPage = await visit(page, "/agents");
  expect(signInPage?.headers()["content-security-policy"]).toMatch(/script-src 'self' 'nonce-[^']+' 'strict-dynamic';/);
  await signIn(page, TOKENS.viewer);
  await expect(page.getByRole("table", { name: "Agents" })).toContainText("ops-agent");
  await expect(page.getByRole("button", { name: "New key" })).toHaveCount(0);
  await visit(page, "/passkeys");
  await expect(page.getByText("your sign-in is read-only")).toBeVisible();
  await signIn(page);
  await expect(page).toHaveURL("/passkeys");

  await visit(page, "/agents");
  await press(page, "New key");
  await page.getByLabel("Agent name").fill(agentId);
  await press(page, "Create key");
  const first = await takeKey();
  expect(await holder(first)).toBe(agentId);

  await manage(first);
  await press(page, "Rotate");
  await press(page.getByRole("dialog", { name: "Rotate this key?" }), "Rotate");
  const second = await takeKey();
  expect([await holder(first), await holder(second)]).toEqual([undefined, agentId]);

  await manage(second);
  await press(page, "Revoke");
  await press(page.getByRole("dialog", { name: "Revoke this key?" }), "Revoke");
  await expect(page.getByRole("table", { name: "Agent keys" }).getByText("Revoked")).toHaveCount(2);
  expect(await holder(second)).toBeUndefined();
});

test.describe("with a passkey enrolled", () => {
  test.use({
    serverOptions: { env: { ...GUARDED, TRIPWIRE_AGENT_ON_EVENT: "0" } },
    viewport: { width: 1280, height: 900 },
  });

  test("the buttons that move money or add a lesson answer the challenge by themselves", async ({ page, server }) => {
    test.slow();
    await server.call("POST", "/api/payouts/demo");
    await enrol(page);
    async function expectChallenged(path: RegExp, act: () => Promise<void>) {
      const answered = (ok: boolean) =>
        page.waitForResponse(
          (reply) => path.test(reply.url()) && reply.request().method() === "POST" && reply.ok() === ok,
        );
      const [refused] = await Promise.all([answered(false), answered(true), act()]);
      expect(refused.status()).toBe(403);
    }

    await visit(page, "/lessons");
    await press(page, "New lesson");
    const lesson = { Name: "no-gift-cards", Pattern: "gift card" };
    await page.getByRole("textbox", { name: "Lesson", exact: true }).fill("We never buy gift cards.");
    await expectChallenged(/\/api\/lessons$/, () => submit(page, "Save lesson", lesson));

    await openIncident(page, "ACME-1042");
    await expectChallenged(/\/replace$/, () => press(page, "Replace the payment"));
    await expectChallenged(/\/agent\/run$/, () => press(page, /work this one/));
    await expect(card(page, "History")).toContainText("run ended: finished");

    await visit(page, "/payouts/suppliers");
    await press(page.getByRole("row", { name: /acme-supplies/ }), "Enter an invoice");
    await submit(page, "Check and pay", { Reference: "ACME-2001", Amount: "12.50" });
    await expectChallenged(/\/invoices$/, () => press(page.getByRole("dialog", { name: "Pay $12.50?" }), "Pay"));
    await expect(page).toHaveURL(/\/r\//);
  });
});
