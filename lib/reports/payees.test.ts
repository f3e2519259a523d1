import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { giveFeedback } from "@/lib/payments/actions";
import { agentsLike } from "./agent-ids";
import { listPayees, payeeMeantBy } from "./payees";

test("payees from the policy and from history come once each, in order, across pages", async () => {
  const listed = Array.from({ length: 70 }, (_, index) => `vendor-${index}.example`);
  const { runtime, pay } = await testRuntime({ policy: { knownPayees: listed } });
  for (const payee of ["vendor-3.example", "aardvark.example", "zebra.example"]) await pay({ payee });
  const first = await listPayees(runtime, {});
  const second = await listPayees(runtime, { cursor: first.nextCursor });
  const names = [...first.payees, ...second.payees].map(({ payee }) => payee.id);
  expect(names).toEqual([...listed, "aardvark.example", "mixer.example", "zebra.example"].sort());
  expect(second.nextCursor).toBeUndefined();
});

test("a payee's standing and thresholds follow the policy and the owner's reports", async () => {
  const { runtime, pay } = await testRuntime();
  await giveFeedback(runtime, (await pay()).id, "problem", "owner");
  const find = async (q: string) => (await listPayees(runtime, { q })).payees;
  expect(await find("SEARCH")).toMatchObject([
    { standing: "listed", watched: true, multiplier: 0.5, history: { paidCount: 1 } },
  ]);
  expect(await find("mixer")).toMatchObject([{ standing: "blocked", watched: false }]);
  expect(await find("%")).toEqual([]);
});

test("payees and agents are found by what people call them", async () => {
  const knownPayees = [{ payee: "acme-billing.example", name: "Acme Design" }, "cloudhost.example"];
  const { runtime, pay } = await testRuntime({ policy: { knownPayees } });
  await pay({ payee: "mg.example", payeeName: "MÜLLER und Söhne" });
  const typed = ["CloudHost", "design acme", "müller söhne", "example", "new.example"];
  expect(await Promise.all(typed.map((name) => payeeMeantBy(runtime, name)))).toEqual([
    "cloudhost.example",
    "acme-billing.example",
    "mg.example",
    "example",
    "new.example",
  ]);
  const agents = ["calls-agent", "ops-agent", "research-agent"];
  expect(["ops-agnet", "cals-agent", "SEARCH", "nobody"].map((name) => agentsLike(name, agents)[0])).toEqual([
    "ops-agent",
    "calls-agent",
    "research-agent",
    undefined,
  ]);
});
