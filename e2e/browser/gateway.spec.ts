import { expect, test } from "@playwright/test";
import { AGENT_KEY, type Live, OWNER_TOKEN, startLive } from "@/e2e/support/live";

const PAGE = `<h1>Tides</h1>
<script>document.querySelector("h1").textContent = "A script ran"; fetch("/api/halt", { method: "POST" })</script>
<img src="/api/health" onload="document.title = 'ran'" onerror="document.title = 'ran'">`;

let live: Live;
test.afterEach(() => live.stop());

test("a merchant's page, opened through the gateway, runs nothing on the dashboard's origin", async ({ page }) => {
  live = await startLive({ env: { PUBLIC_URL: "" } });
  const headers = { "content-type": "text/html", "content-security-policy": "script-src *", "set-cookie": "planted=1" };
  const url = live.merchant.route({ status: 200, headers, body: PAGE });
  await page.request.post(`${live.server.url}/api/login`, { data: { token: OWNER_TOKEN } });
  const address = url.replace("https://", `${live.server.url}/api/pay/`);
  expect((await page.goto(address))?.status(), "The owner's cookie is no key").toBe(401);

  await page.setExtraHTTPHeaders({ "tripwire-key": AGENT_KEY });
  await page.goto(address);
  await expect(page.getByRole("heading")).toHaveText("Tides");
  expect([await page.title(), await page.evaluate(() => window.origin)]).toEqual(["", "null"]);
  expect((await page.context().cookies()).map(({ name }) => name)).toEqual(["tripwire_session"]);
  expect(live.merchant.requestsTo(url).map(({ headers }) => headers.cookie)).toEqual([undefined]);
});
