import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";

test.each([
  ["Fine-tune the support chatbot", "GPU time", "One hour of A100", "approved"],
  ["Digitise the scanned contracts", "OCR", "Read five PDF pages", "approved"],
  ["Plan the trip to Lisbon", "fares", "Compare flights", "approved"],
  ["Digitise the scanned contracts", "games", "Casino chips", "pending_human"],
])("a first small payment to a new vendor: %s, buying %s (%s), is %s", async (agentTask, category, purpose, status) => {
  const { pay } = await testRuntime();
  const vendor = { payee: "northwind.example", payeeName: "Northwind", amountUsd: 1.5 };
  expect((await pay({ ...vendor, agentTask, category, purpose })).status).toBe(status);
});
