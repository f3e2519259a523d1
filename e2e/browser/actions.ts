import { expect, type Locator, type Page } from "@playwright/test";
import { SECTIONS } from "@/components/shell/sections";

export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

export const press = (within: Page | Locator, name: string | RegExp) => button(within, name).click();

/** Whatever is clicked or typed before React has taken over the server's markup is lost. */
export async function whenInteractive(page: Page) {
  const isHydrated = () =>
    [...document.querySelectorAll("a, button, input:not([type=hidden])")].every((node) =>
      Object.keys(node).some((key) => key.startsWith("__reactProps")),
    );
  await expect.poll(() => page.evaluate(isHydrated).catch(() => false), { intervals: [50] }).toBe(true);
}

/** Loads a page to act on. */
export async function visit(page: Page, address: string) {
  const response = await page.goto(address);
  await whenInteractive(page);
  return response;
}

/** Fills the open dialog's fields by label, and sends it. */
export async function submit(page: Page, name: string | RegExp, fields: Record<string, string> = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, name);
}

/** Signs in at the form that the page shows, and waits for the page behind it. */
export async function enterToken(page: Page, token: string) {
  await whenInteractive(page);
  await page.getByLabel("Token").fill(token);
  const listening = page.waitForResponse(/\/api\/events/);
  await press(page, "Sign in");
  await listening;
}

/** Goes by the navigation, which unlike `visit` loads no script again. */
export async function goToSection(page: Page, name: string) {
  const { label, pages } = SECTIONS.find((section) => section.pages.some((known) => known.label === name))!;
  const tab = page.getByRole("navigation", { name: "Section" }).getByRole("link", { name });
  if (!(await tab.isVisible()))
    await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: label }).click();
  if (pages.length > 1) await tab.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
}

export async function openIncident(page: Page, reference: string) {
  await goToSection(page, "Payouts");
  await card(page, "Incidents").getByRole("link", { name: reference }).click();
  await expect(card(page, "Recommendation")).toBeVisible();
}

export const transfers = (page: Page) => card(page, "Transfers").getByRole("listitem");

export async function addVirtualAuthenticator(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("WebAuthn.enable");
  await devtools.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
}
