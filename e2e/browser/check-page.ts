import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

async function faultsOn(page: Page, onlyContrast: boolean) {
  // The builder would otherwise send and compile the whole of axe twice for every scan.
  const axeSource = (await page.evaluate(() => "axe" in window)) ? "/* already loaded */" : undefined;
  const axe = new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await (onlyContrast ? axe.withRules(["color-contrast", "link-in-text-block"]) : axe).analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

/** Collects what the page logs as an error or asks of another site, from now on. */
export function complaintsOf(page: Page, origin: string): string[] {
  const complaints: string[] = [];
  page.on(
    "console",
    (message) => message.type() === "error" && complaints.push(`${message.text()} ${message.location().url}`),
  );
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.url().startsWith(origin) || complaints.push(`asked for ${request.url()}`));
  return complaints;
}

/** The controls that a finger could miss. A link in a line of text is not counted, and a checkbox is hit by its label. */
function smallControls(): string[] {
  return [...document.querySelectorAll("button, input, select, textarea, summary, nav a")]
    .filter((control) => {
      const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
      return control.checkVisibility() && Math.round(Math.min(width, height)) < 44;
    })
    .map((control) => control.outerHTML.slice(0, 160));
}

/** Accessible and no wider than the screen, in both themes and at both widths, with controls of 44 pixels on a phone. */
export async function checkPage(page: Page, name: string) {
  for (const width of [390, 1440]) {
    await page.setViewportSize({ width, height: 900 });
    for (const colorScheme of ["light", "dark"] as const) {
      const view = `${name}-${width}-${colorScheme}`;
      await page.emulateMedia({ colorScheme });
      // A theme changes colours and nothing else.
      const onlyContrast = colorScheme === "dark";
      // Polled because Next takes the <title> out for a moment during a live refresh.
      await expect.poll(() => faultsOn(page, onlyContrast), { message: view, timeout: 60_000 }).toEqual([]);
      if (process.env.SCREENSHOTS)
        await page.screenshot({ path: `${process.env.SCREENSHOTS}/${view}.png`, fullPage: true });
    }
    const tooWide = await page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll("main section, main div:has(> table)")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .map((box) => box.outerHTML.slice(0, 160)),
    );
    expect.soft(tooWide, `sideways at ${width}`).toEqual([]);
    if (width === 390) expect.soft(await page.evaluate(smallControls), "too small to tap").toEqual([]);
  }
}
