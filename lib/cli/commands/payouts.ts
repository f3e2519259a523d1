import type { Command } from "commander";
import { report, type ReportOptions, table } from "@/lib/cli/output";
import { defineAgentCommand } from "@/lib/cli/payouts/agent";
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
  report(options, { beneficiaries }, () =>
    [
      table([["Beneficiary", "Currency", "Method"], ...beneficiaries.map(Object.values)]),
      "Register a supplier with one of these on the Payouts page, or try the whole path: tripwire payouts smoke",
    ].join("\n\n"),
  );
}

export function define(command: Command): void {
  const json = ["--json", "print JSON"] as const;
  command
    .command("setup")
    .description("Create a sample US and German beneficiary on the sandbox, if missing")
    .option(...json)
    .action(setUp);
  command
    .command("smoke")
    .description("Pay, return, replace and certify one $12 invoice on the sandbox")
    .option(...json)
    .action(runSmoke);
  defineAgentCommand(command);

  const webhook = command.command("webhook").description("Manage the Airwallex webhook subscription");
  webhook
    .command("register")
    .description("Create the subscription or move it, and save its id and secret in .env")
    .option("--url <url>", "the listener's public https address")
    .option("--delete", "remove the subscription instead")
    .action(registerWebhook);
  webhook
    .command("ping")
    .description("Check the listener through its public address")
    .requiredOption("--url <url>", "the listener's public address")
    .option(...json)
    .action(pingWebhook);
}
