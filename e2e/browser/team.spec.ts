import type { Page } from "@playwright/test";
import { anIntent } from "@/e2e/support/intents";
import { runTripwire } from "@/e2e/support/server";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { addVirtualAuthenticator, button, card, enterToken, goToSection, press, submit, visit } from "./actions";
import { checkPage } from "./check-page";
import { expect, test } from "./fixtures";

const policy = {
  allowanceUsd: 5000,
  perPaymentCapUsd: 1000,
  tier1MinUsd: 5000,
  tier2MinUsd: 5000,
  autoPause: false,
  knownPayees: ["searchapi.example"],
  approvals: [{ fromUsd: 500, count: 2 }],
};

test.use({ serverOptions: { env: GUARDED, policy } });

/** The scan is slow, so only the page that no other test draws gets it, unless pictures are wanted. */
async function picture(page: Page, name: string) {
  if (process.env.SCREENSHOTS) await checkPage(page, name);
}

test("two people, each with a device of their own, approve a payment above the line", async ({
  page: owner,
  browser,
  baseURL,
  server,
}) => {
  const second = await (await browser.newContext({ baseURL })).newPage();
  await Promise.all([owner, second].map(addVirtualAuthenticator));
  const receipt = async (id: string) => (await server.call("GET", `/api/receipts/${id}`)).body;
  async function waitingPayment(amountUsd: number): Promise<string> {
    const { id } = (await server.call("POST", "/api/intents", anIntent({ amountUsd }), { token: TOKENS.agent })).body;
    await expect.poll(() => receipt(id)).toMatchObject({ status: "pending_human" });
    return id;
  }

  const link = await test.step("the owner adds a passkey and invites an approver", async () => {
    await visit(owner, "/passkeys");
    await enterToken(owner, TOKENS.owner);
    await press(owner, "Add a passkey");
    await press(owner, "Create on this device");
    await expect(owner.getByRole("table", { name: "Passkeys" })).toContainText("My device");
    await goToSection(owner, "People");
    await expect(owner.getByText("need 2 people, and only 1 can approve them")).toBeVisible();
    await press(owner, "Invite");
    await submit(owner, "Make their link", { Name: "Second <b>approver</b>", "Largest payment": "1,000" });
    const url = await owner.getByText(/\/join\?invitation=/).innerText();
    await picture(owner, "invitation");
    await owner.keyboard.press("Escape");
    return url;
  });

  await test.step("the link works once, and its holder only reads until they are confirmed", async () => {
    await visit(second, link);
    await checkPage(second, "join");
    await press(second, "Create my passkey");
    const checkCode = await second.getByText(/^[0-9A-F]{4}-[0-9A-F]{4}$/).innerText();
    await expect(button(second, "Halt")).toHaveCount(0);
    await picture(second, "unconfirmed");
    await second.goto(link);
    await expect(second.getByText("This invitation was used already")).toBeVisible();
    await picture(second, "used-invitation");

    await press(owner, "Confirm Second <b>approver</b>");
    await submit(owner, "It is them", { "Their check code": checkCode });
    await expect(card(owner, "Changes that wait for a quorum")).toContainText("1 of 2 approvals");
    await picture(owner, "people-waiting");
    expect((await runTripwire(["doctor"], server)).stdout).toContain("only 1 can approve them");
    expect(await runTripwire(["people", "confirm", "Second <b>approver</b>"], server)).toMatchObject({ code: 0 });
  });

  await test.step("one approval leaves it waiting, and the second pays it", async () => {
    const id = await waitingPayment(600);
    await visit(owner, `/r/${id}`);
    await owner.getByLabel("Note").fill("Agreed in the budget");
    await press(owner, /^Approve/);
    await expect(owner.getByText("1 of 2 approvals: Owner")).toBeVisible();
    await expect(button(owner, /^Approve/)).toHaveCount(0);
    expect(await receipt(id)).toMatchObject({ status: "pending_human" });

    await second.context().clearCookies();
    await visit(second, `/r/${id}`);
    await picture(second, "passkey-sign-in");
    await Promise.all([second.waitForResponse(/\/api\/events/), press(second, "Use a passkey")]);
    await picture(second, "second-approval");
    await press(second, /^Approve/);
    await expect
      .poll(() => receipt(id))
      .toMatchObject({ status: "approved", approvals: [{ name: "Owner" }, { name: "Second <b>approver</b>" }] });
    await expect(card(second, "Who did what")).toContainText("Second <b>approver</b> · approved");
    await picture(second, "approved-by-two");
  });

  await test.step("a removed person's approval and session end at once", async () => {
    const id = await waitingPayment(700);
    await visit(second, `/r/${id}`);
    await press(second, /^Approve/);
    await expect(second.getByText("1 of 2 approvals")).toBeVisible();

    await goToSection(owner, "People");
    await press(owner, "Manage Second <b>approver</b>");
    await picture(owner, "manage-person");
    await press(owner, "Remove");
    await press(owner, "Remove person");
    await expect(owner.getByRole("table", { name: "People" })).not.toContainText("Second");
    expect((await (await second.request.get("/api/session")).json()).role).toBeNull();

    await visit(owner, `/r/${id}`);
    await press(owner, /^Approve/);
    await expect(owner.getByText("1 of 2 approvals: Owner")).toBeVisible();
    expect(await receipt(id)).toMatchObject({ status: "pending_human" });
  });
});
