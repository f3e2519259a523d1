// Plays the stage demo in a browser, and writes a captioned video and the README's pictures.
import { mkdirSync } from "node:fs";
import type { Browser, Page } from "@playwright/test";
import { type Server, startServer } from "@/e2e/support/server";
import { SCRIPT } from "@/lib/demo/script";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { findChromium, OFFLINE_FLAGS } from "@/scripts/chromium.js";
import { buildWeb } from "@/scripts/prepare-checkout.js";
import { lendSystemFfmpeg } from "./video-encoder";

const VIDEO = "recordings/stage-demo.webm";
const PICTURES = "docs/images";
const WIDE = { width: 1440, height: 900 };
const READING_MS_A_LETTER = 45;

const CAPTION_STYLE =
  "position:fixed;left:50%;bottom:32px;translate:-50%;z-index:99;max-width:70%;padding:14px 24px;border-radius:10px;" +
  "background:#111e;color:#fff;font:500 22px/1.4 system-ui;text-align:center";

async function caption(page: Page, text: string) {
  await page.evaluate(
    ([words, style]) => {
      const box = document.getElementById("caption") ?? document.body.appendChild(document.createElement("div"));
      Object.assign(box, { id: "caption", textContent: words }).style.cssText = style!;
    },
    [text, CAPTION_STYLE],
  );
  await page.waitForTimeout(1200 + text.length * READING_MS_A_LETTER);
}

async function picture(browser: Browser, url: string, name: string, viewport: typeof WIDE, deviceScaleFactor = 1) {
  const page = await browser.newPage({ viewport, deviceScaleFactor });
  await page.goto(url);
  await page.waitForTimeout(1000);
  await page.screenshot({ path: `${PICTURES}/${name}.png` });
  await page.close();
}

/** The newest receipt, once it has ended or reached the owner. */
async function newest(server: Server, played: number): Promise<Receipt> {
  for (;;) {
    const { receipts } = (await server.call("GET", "/api/receipts")).body as { receipts: Receipt[] };
    if (receipts.length === played && !["pending_network", "paying"].includes(receipts[0]!.status)) return receipts[0]!;
  }
}

/** Captions say what the receipt says, so the video cannot drift from the product. */
function outcomeOf({ status, steps, decidedTier }: Receipt) {
  if (status !== "approved") return `${status === "blocked" ? "Blocked" : "Sent to you"}. ${steps[0]!.reasons[0]}`;
  return `Paid at tier ${decidedTier}. ${steps.at(-1)!.reasons[0]}`;
}

async function play(browser: Browser, page: Page, server: Server) {
  await page.goto(server.url);
  await caption(page, "Three agents share $100. Every payment climbs a ladder of checks.");
  let pictured = false;
  for (const [index, { title, advice }] of SCRIPT.entries()) {
    await caption(page, `${index + 1} of ${SCRIPT.length}: ${title}`);
    await page.getByRole("button", { name: "Run next demo payment" }).click();
    const receipt = await newest(server, index + 1);
    await caption(page, outcomeOf(receipt));
    if (receipt.status !== "pending_human") continue;
    if (!pictured) {
      await picture(browser, server.url, "overview", WIDE);
      await picture(browser, `${server.url}/r/${receipt.id}`, "approval", { width: 390, height: 844 }, 2);
      pictured = true;
    }
    const answer = advice === "declined" ? "Decline" : "Approve";
    await page.getByRole("region", { name: "Needs you" }).getByRole("button", { name: answer }).click();
    await caption(page, `You ${answer.toLowerCase()} it.`);
  }
  await caption(page, "Each payment has a receipt that says why.");
}

buildWeb();
lendSystemFfmpeg();
mkdirSync(PICTURES, { recursive: true });
const { chromium } = await import("@playwright/test");
const server = await startServer();
try {
  const browser = await chromium.launch({ executablePath: findChromium(), args: OFFLINE_FLAGS });
  const page = await browser.newPage({ viewport: WIDE, recordVideo: { dir: "recordings", size: WIDE } });
  await play(browser, page, server);
  await page.close();
  await page.video()!.saveAs(VIDEO);
  await page.video()!.delete();
  await browser.close();
  console.log(`Wrote ${VIDEO} and the pictures in ${PICTURES}.`);
} finally {
  await server.stop();
}
