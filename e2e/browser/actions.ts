import { expect, type Page } from "@playwright/test";

/** A click before React has taken over the server's markup would be lost. */
export async function press(page: Page, name: string | RegExp) {
  const button = page.getByRole("button", { name });
  await expect.poll(() => button.evaluate((node) => Object.keys(node).join())).toContain("__reactProps");
  await button.click();
}
