CREATE TABLE `authorizations` (
	`payment_id` text PRIMARY KEY NOT NULL,
	`network` text NOT NULL,
	`ref` text NOT NULL,
	`pay_to` text NOT NULL,
	`max_micros` integer NOT NULL,
	`signed_at` integer NOT NULL,
	`valid_until` integer NOT NULL,
	`due_at` integer,
	`booked_tx_hash` text
);
--> statement-breakpoint
CREATE INDEX `authorizations_by_ref` ON `authorizations` (`network`,`ref`);--> statement-breakpoint
CREATE INDEX `authorizations_by_expiry` ON `authorizations` (`valid_until`);--> statement-breakpoint
CREATE TABLE `wallet_accounts` (
	`id` text PRIMARY KEY NOT NULL,
	`network` text NOT NULL,
	`tried_at` integer NOT NULL,
	`held_until` integer NOT NULL,
	`problem` text,
	`cursor` text,
	`final_at` integer,
	`opened_at` integer,
	`watched_at` integer,
	`opening_seq` integer,
	`final_micros` integer,
	`balance_micros` integer,
	`read_at` integer,
	`tied_cursor` text,
	`untied_since` integer,
	`reread_at` integer,
	`is_low` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE `wallet_transfers` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`account_id` text NOT NULL,
	`id` text NOT NULL,
	`tx_hash` text,
	`at` integer NOT NULL,
	`micros` integer NOT NULL,
	`counterparty` text,
	`ref` text,
	`state` text NOT NULL,
	`kind` text NOT NULL,
	`payment_id` text,
	FOREIGN KEY (`account_id`) REFERENCES `wallet_accounts`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "transfer_state" CHECK(state in ('recent', 'final', 'undone')),
	CONSTRAINT "transfer_kind" CHECK(kind in ('unmatched', 'payment', 'fee', 'deposit', 'refund', 'unexplained', 'own', 'earlier', 'difference')),
	CONSTRAINT "payment_is_named" CHECK(kind <> 'payment' or payment_id is not null)
);
--> statement-breakpoint
CREATE UNIQUE INDEX `wallet_transfers_by_id` ON `wallet_transfers` (`account_id`,`id`);--> statement-breakpoint
CREATE INDEX `wallet_transfers_by_time` ON `wallet_transfers` (`at`);--> statement-breakpoint
CREATE INDEX `wallet_transfers_to_explain` ON `wallet_transfers` (`kind`) WHERE kind <> 'payment';--> statement-breakpoint
CREATE INDEX `wallet_transfers_not_final` ON `wallet_transfers` (`state`) WHERE state <> 'final';--> statement-breakpoint
CREATE INDEX `wallet_transfers_by_counterparty` ON `wallet_transfers` (`counterparty`,`micros`);--> statement-breakpoint
CREATE INDEX `wallet_transfers_by_ref` ON `wallet_transfers` (`ref`) WHERE "wallet_transfers"."ref" is not null;--> statement-breakpoint
CREATE INDEX `wallet_transfers_by_payment` ON `wallet_transfers` (`payment_id`) WHERE "wallet_transfers"."payment_id" is not null;--> statement-breakpoint
-- What was signed just before the upgrade may reach the chain after it, and must not look like money that left unexplained.
INSERT INTO `authorizations` (`payment_id`, `network`, `ref`, `pay_to`, `max_micros`, `signed_at`, `valid_until`, `due_at`)
SELECT `id`,
	`details` ->> '$.sending.prepared.request.authorization.network',
	`details` ->> '$.sending.prepared.request.authorization.nonce',
	coalesce(`details` -> '$.quote.payTo', '[]'),
	coalesce(`details` ->> '$.quote.priceMicros', `amount_micros`),
	`decided_at`,
	coalesce(`details` ->> '$.sending.prepared.validUntil', `decided_at`),
	`decided_at`
FROM `payments`
WHERE `decided_at` > (unixepoch() - 86400) * 1000
	AND `details` ->> '$.sending.prepared.request.authorization.nonce' IS NOT NULL;--> statement-breakpoint
INSERT INTO `tallies` (`name`, `bucket`, `key`, `micros`, `count`)
SELECT 'tag_month', unixepoch(`created_at` / 1000, 'unixepoch', 'start of month') * 1000, tag.`key` || '=' || tag.`value`, sum(`counted_micros`), count(*)
FROM `payments`, json_each(`intent`, '$.tags') AS tag
WHERE `result_state` = 'paid'
GROUP BY 2, 3;
