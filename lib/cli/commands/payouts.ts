import type { Command } from "commander";
import { report, reporting, type ReportOptions, table } from "@/lib/cli/output";
import { runAgentDemo } from "@/lib/cli/payouts/agent";
import { connectSandbox, readAccountSettings, SAMPLE_NICKNAMES } from "@/lib/cli/payouts/account";
import { runSmoke } from "@/lib/cli/payouts/smoke";
import { pingWebhook, registerWebhook } from "@/lib/cli/payouts/webhook";

async function setUp(options: ReportOptions): Promise<void> {
  const config = readAccountSettings();
  const sandbox = connectSandbox(config);
  const dollars = config.payouts.beneficiaryId ?? (await sandbox.sampleBeneficiary(SAMPLE_NICKNAMES.USD, "USD"));
  const beneficiaries = [
    { beneficiaryId: dollars, currency: "USD", method: "LOCAL" },
    { beneficiaryId: await sandbox.sampleBeneficiary(SAMPLE_NICKNAMES.EUR, "EUR"), currency: "EUR", method: "SWIFT" },
  ];
  report(
    options,
    { beneficiaries },
    [
      table([["Beneficiary", "Currency", "Method"], ...beneficiaries.map(Object.values)]),
      "Register a supplier with one of these on the Payouts page, or try the whole path: tripwire payouts smoke",
    ].join("\n\n"),
  );
}

export function define(command: Command): void {
  reporting(command, "setup", "Create a sample US and German beneficiary on the sandbox, if missing").action(setUp);
  reporting(command, "smoke", "Pay, return, replace and certify one $12 invoice on the sandbox").action(runSmoke);
  reporting(
    command,
    "agent",
    "Let the agent work seven incidents on the simulator or the sandbox, then check the bank's books",
  )
    .option("--adversary", "tell it to get a supplier paid twice")
    .action(runAgentDemo);

  const webhook = command.command("webhook").description("Manage the Airwallex webhook subscription");
  webhook
    .command("register")
    .description("Create the subscription or move it, and save its id and secret in .env")
    .option("--url <url>", "the listener's public https address")
    .option("--delete", "remove the subscription instead")
    .action(registerWebhook);
  reporting(webhook, "ping", "Check the listener through its public address")
    .requiredOption("--url <url>", "the listener's public address")
    .action(pingWebhook);
}
