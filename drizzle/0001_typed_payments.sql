CREATE TABLE `__new_payments` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`created_at` integer NOT NULL,
	`agent_id` text NOT NULL,
	`request_key` text,
	`invoice_key` text,
	`kind` text NOT NULL,
	`payee` text NOT NULL,
	`payee_group` text NOT NULL,
	`listed` integer NOT NULL,
	`mandate_id` text,
	`amount_micros` integer NOT NULL,
	`counted_micros` integer NOT NULL,
	`cost_micros` integer NOT NULL,
	`status` text NOT NULL,
	`code` text,
	`phase` text NOT NULL,
	`planned_tier` integer NOT NULL,
	`decided_tier` integer,
	`decided_at` integer,
	`policy_version` integer NOT NULL,
	`intent` text NOT NULL,
	`details` text NOT NULL,
	`due_at` integer,
	`fence` integer NOT NULL,
	`waits_on` text,
	`url` text GENERATED ALWAYS AS (intent ->> '$.url') VIRTUAL,
	`alerted_for` text GENERATED ALWAYS AS (iif(details ->> '$.asking.alerted', details ->> '$.asking.reason', null)) VIRTUAL,
	`last_sent_at` integer GENERATED ALWAYS AS (details ->> '$.sending.lastSentAt') VIRTUAL,
	`result_state` text GENERATED ALWAYS AS (details ->> '$.result.state') VIRTUAL,
	`tx_hash` text GENERATED ALWAYS AS (details ->> '$.result.txHash') VIRTUAL,
	FOREIGN KEY (`policy_version`) REFERENCES `policy_versions`(`version`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "payment_state" CHECK(status || ' ' || phase in ('pending_network quote', 'pending_network share_review', 'pending_network check', 'pending_network panel', 'pending_human owner', 'pending_network start', 'paying send', 'paying done', 'payment_unknown confirm', 'payment_unknown send', 'approved collect', 'approved done', 'blocked confirm', 'blocked done')),
	CONSTRAINT "payment_kind" CHECK(kind in ('purchase', 'invoice')),
	CONSTRAINT "payment_amounts" CHECK(amount_micros >= 0 and counted_micros >= 0 and cost_micros >= 0),
	CONSTRAINT "payment_tiers" CHECK(planned_tier between 0 and 3 and decided_tier between 0 and 3),
	CONSTRAINT "only_blocked_has_code" CHECK((status = 'blocked') = (code is not null)),
	CONSTRAINT "blocked_counts_nothing" CHECK(status <> 'blocked' or counted_micros = 0),
	CONSTRAINT "no_pass_no_payment" CHECK(status <> 'paying' or phase <> 'send' or coalesce(decided_tier, -1) >= planned_tier)
);
--> statement-breakpoint
INSERT INTO `__new_payments`("seq", "id", "created_at", "agent_id", "request_key", "invoice_key", "kind", "payee", "payee_group", "listed", "mandate_id", "amount_micros", "counted_micros", "cost_micros", "status", "code", "phase", "planned_tier", "decided_tier", "decided_at", "policy_version", "intent", "details", "due_at", "fence", "waits_on") SELECT "seq", "id", "created_at", "agent_id", "request_key", "invoice_key", "kind", "payee", "payee_group", "listed", "mandate_id", "amount_micros", "counted_micros", "cost_micros", "status", "code", "phase", "planned_tier", "decided_tier", "decided_at", "policy_version", "intent", "story", "due_at", "fence", "waits_on" FROM `payments`;--> statement-breakpoint
DROP TABLE `payments`;--> statement-breakpoint
ALTER TABLE `__new_payments` RENAME TO `payments`;--> statement-breakpoint
CREATE UNIQUE INDEX `payments_id_unique` ON `payments` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payments_by_request_key` ON `payments` (`agent_id`,`request_key`) WHERE "payments"."request_key" is not null;--> statement-breakpoint
CREATE UNIQUE INDEX `payments_by_invoice` ON `payments` (`invoice_key`) WHERE "payments"."invoice_key" is not null;--> statement-breakpoint
CREATE INDEX `payments_by_time` ON `payments` (`created_at`);--> statement-breakpoint
CREATE INDEX `payments_by_agent` ON `payments` (`agent_id`,`created_at`);--> statement-breakpoint
CREATE INDEX `payments_by_payee` ON `payments` (`payee_group`,`created_at`);--> statement-breakpoint
CREATE INDEX `payments_by_status` ON `payments` (`status`,`created_at`);--> statement-breakpoint
CREATE INDEX `payments_by_charge` ON `payments` (`payee_group`,`counted_micros`,`created_at`) WHERE "payments"."counted_micros" > 0;--> statement-breakpoint
CREATE INDEX `payments_undecided` ON `payments` (`agent_id`,`phase`) WHERE "payments"."decided_at" is null;--> statement-breakpoint
CREATE INDEX `payments_by_mandate` ON `payments` (`mandate_id`) WHERE "payments"."mandate_id" is not null;--> statement-breakpoint
CREATE INDEX `payments_due` ON `payments` (`due_at`) WHERE "payments"."due_at" is not null;--> statement-breakpoint
CREATE INDEX `payments_waiting` ON `payments` (`waits_on`) WHERE "payments"."waits_on" is not null;--> statement-breakpoint
CREATE TRIGGER `ledger_refuses_update` BEFORE UPDATE ON `ledger_events` BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;--> statement-breakpoint
CREATE TRIGGER `ledger_refuses_delete` BEFORE DELETE ON `ledger_events` BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;--> statement-breakpoint
CREATE TRIGGER `ledger_refuses_replace` BEFORE INSERT ON `ledger_events` WHEN new.`seq` <= (SELECT max(`seq`) FROM `ledger_events`) BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
