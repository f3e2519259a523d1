CREATE TABLE `agent_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`agent_id` text NOT NULL,
	`source` text NOT NULL,
	`digest` text NOT NULL,
	`hint` text,
	`authority` text,
	`created_at` integer NOT NULL,
	`revoked_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `agent_keys_digest_unique` ON `agent_keys` (`digest`);--> statement-breakpoint
CREATE INDEX `agent_keys_in_force` ON `agent_keys` (`revoked_at`,`agent_id`);--> statement-breakpoint
CREATE TABLE `passkey_challenges` (
	`digest` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `passkey_challenges_by_expiry` ON `passkey_challenges` (`expires_at`);--> statement-breakpoint
CREATE TABLE `passkeys` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`origin` text NOT NULL,
	`public_key` text NOT NULL,
	`transports` text NOT NULL,
	`counter` integer NOT NULL,
	`created_at` integer NOT NULL,
	`last_used_at` integer
);
--> statement-breakpoint
CREATE TABLE `rate_limits` (
	`key` text PRIMARY KEY NOT NULL,
	`ends_at` integer NOT NULL,
	`count` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `sessions_by_expiry` ON `sessions` (`expires_at`);--> statement-breakpoint
CREATE TABLE `ledger_events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`type` text NOT NULL,
	`actor` text NOT NULL,
	`topic` text,
	`subject` text,
	`digest` text,
	`data` text NOT NULL,
	`hash` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `ledger_by_subject` ON `ledger_events` (`subject`) WHERE "ledger_events"."subject" is not null;--> statement-breakpoint
CREATE INDEX `ledger_by_topic` ON `ledger_events` (`topic`) WHERE "ledger_events"."topic" is not null;--> statement-breakpoint
CREATE TABLE `meta` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `lesson_records` (
	`id` text PRIMARY KEY NOT NULL,
	`fired` integer DEFAULT 0 NOT NULL,
	`last_fired_at` integer,
	`stalled_at` integer
);
--> statement-breakpoint
CREATE TABLE `lessons` (
	`id` text PRIMARY KEY NOT NULL,
	`tool` text NOT NULL,
	`field` text,
	`pattern` text NOT NULL,
	`unless` text,
	`severity` text NOT NULL,
	`lesson` text NOT NULL,
	`source` text,
	`redact` integer NOT NULL,
	`revision` text NOT NULL,
	`changed_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `unanswered_calls` (
	`digest` text PRIMARY KEY NOT NULL,
	`request_key` text NOT NULL,
	`awaited_by` text,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `unanswered_calls_by_expiry` ON `unanswered_calls` (`expires_at`);--> statement-breakpoint
CREATE TABLE `approved_payees` (
	`seq` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`payee` text NOT NULL,
	`name` text NOT NULL,
	`approved_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `approved_payees_payee_unique` ON `approved_payees` (`payee`);--> statement-breakpoint
CREATE TABLE `outbox` (
	`seq` integer PRIMARY KEY NOT NULL,
	`dedupe_key` text NOT NULL,
	`quiet_until` integer NOT NULL,
	`alert` text NOT NULL,
	`attempts` integer NOT NULL,
	`due_at` integer,
	`last_error` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `outbox_dedupe_key_unique` ON `outbox` (`dedupe_key`);--> statement-breakpoint
CREATE INDEX `outbox_due` ON `outbox` (`due_at`) WHERE "outbox"."due_at" is not null;--> statement-breakpoint
CREATE TABLE `payee_histories` (
	`payee_group` text PRIMARY KEY NOT NULL,
	`history` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `payee_trust` (
	`payee_group` text PRIMARY KEY NOT NULL,
	`trust` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `payments` (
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
	`story` text NOT NULL,
	`due_at` integer,
	`fence` integer NOT NULL,
	`waits_on` text
);
--> statement-breakpoint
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
CREATE TABLE `responses` (
	`payment_id` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL,
	`content_type` text NOT NULL,
	`body` blob NOT NULL,
	`sanitized_body` blob
);
--> statement-breakpoint
CREATE INDEX `responses_by_expiry` ON `responses` (`expires_at`);--> statement-breakpoint
CREATE TABLE `spend_counters` (
	`agent` text NOT NULL,
	`target` text NOT NULL,
	`ends_at` integer NOT NULL,
	`starts_at` integer NOT NULL,
	`micros` integer NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`agent`, `target`, `ends_at`, `starts_at`)
);
--> statement-breakpoint
CREATE TABLE `tallies` (
	`name` text NOT NULL,
	`bucket` integer NOT NULL,
	`key` text NOT NULL,
	`micros` integer NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`name`, `bucket`, `key`)
);
--> statement-breakpoint
CREATE INDEX `tallies_top_payees` ON `tallies` (`bucket`,`micros`) WHERE "tallies"."name" = 'payee_month';--> statement-breakpoint
CREATE TABLE `agent_runs` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`started_at` integer NOT NULL,
	`brief` text NOT NULL,
	`started_by` text NOT NULL,
	`incident_id` text,
	`actor` text NOT NULL,
	`state` text NOT NULL,
	`report` text,
	`lease_until` integer NOT NULL,
	`stop_asked` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `agent_runs_id_unique` ON `agent_runs` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_run_at_a_time` ON `agent_runs` (`state`) WHERE "agent_runs"."state" = 'running';--> statement-breakpoint
CREATE INDEX `runs_by_incident` ON `agent_runs` (`incident_id`);--> statement-breakpoint
CREATE INDEX `runs_by_brief` ON `agent_runs` (`brief`,`started_by`);--> statement-breakpoint
CREATE TABLE `agent_steps` (
	`seq` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`step` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `steps_by_run` ON `agent_steps` (`run_id`);--> statement-breakpoint
CREATE TABLE `pending_wakes` (
	`incident_id` text PRIMARY KEY NOT NULL,
	`due_at` integer NOT NULL,
	`causes` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `supplier_drafts` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`attempt_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`kind` text NOT NULL,
	`by` text NOT NULL,
	`words` text NOT NULL,
	`facts` text NOT NULL,
	`state` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `supplier_drafts_id_unique` ON `supplier_drafts` (`id`);--> statement-breakpoint
CREATE INDEX `drafts_by_incident` ON `supplier_drafts` (`incident_id`);--> statement-breakpoint
CREATE TABLE `supplier_messages` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`received_at` integer NOT NULL,
	`sender` text,
	`reply_to` text,
	`subject` text,
	`text` text NOT NULL,
	`digest` text NOT NULL,
	`reading` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `supplier_messages_id_unique` ON `supplier_messages` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_copy_of_a_message` ON `supplier_messages` (`incident_id`,`digest`);--> statement-breakpoint
CREATE TABLE `payout_attempts` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`state` text NOT NULL,
	`amount_minor` integer NOT NULL,
	`currency` text NOT NULL,
	`beneficiary_id` text NOT NULL,
	`method` text NOT NULL,
	`bank_fingerprint` text NOT NULL,
	`account` text NOT NULL,
	`approval_nonce` text NOT NULL,
	`authority` text NOT NULL,
	`approved_by` text NOT NULL,
	`reason` text,
	`request_id` text NOT NULL,
	`open_sends` integer DEFAULT 0 NOT NULL,
	`first_sent_at` integer,
	`last_sent_at` integer,
	`ended_because` text,
	`transfer_id` text,
	`short_reference` text,
	`bank_status` text,
	`bank_updated_at` integer,
	`status_since` integer,
	`failure_code` text,
	`fee_minor` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_id_unique` ON `payout_attempts` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_approval_nonce_unique` ON `payout_attempts` (`approval_nonce`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_request_id_unique` ON `payout_attempts` (`request_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_transfer_id_unique` ON `payout_attempts` (`transfer_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_open_attempt` ON `payout_attempts` (`incident_id`) WHERE "payout_attempts"."state" in ('intent', 'live', 'paid');--> statement-breakpoint
CREATE INDEX `attempts_by_incident` ON `payout_attempts` (`incident_id`);--> statement-breakpoint
CREATE INDEX `attempts_by_state` ON `payout_attempts` (`state`);--> statement-breakpoint
CREATE TABLE `bank_events` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`incident_id` text,
	`outcome` text NOT NULL,
	`received_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `bank_events_by_incident` ON `bank_events` (`incident_id`);--> statement-breakpoint
CREATE TABLE `payout_certificates` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`issued_at` integer NOT NULL,
	`took_ms` integer NOT NULL,
	`body` text NOT NULL,
	`signature` text NOT NULL,
	`revoked_at` integer,
	`revoked_because` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `payout_certificates_id_unique` ON `payout_certificates` (`id`);--> statement-breakpoint
CREATE INDEX `certificates_by_incident` ON `payout_certificates` (`incident_id`);--> statement-breakpoint
CREATE TABLE `payout_conversions` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`attempt_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`state` text NOT NULL,
	`buy_minor` integer NOT NULL,
	`buy_currency` text NOT NULL,
	`sell_minor` integer NOT NULL,
	`sell_currency` text NOT NULL,
	`rate` text NOT NULL,
	`quote_id` text NOT NULL,
	`quote_expires_at` integer NOT NULL,
	`approval_nonce` text NOT NULL,
	`authority` text NOT NULL,
	`approved_by` text NOT NULL,
	`reason` text,
	`request_id` text NOT NULL,
	`open_sends` integer DEFAULT 0 NOT NULL,
	`first_sent_at` integer,
	`last_sent_at` integer,
	`ended_because` text,
	`bank_id` text,
	`bank_status` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_id_unique` ON `payout_conversions` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_quote_id_unique` ON `payout_conversions` (`quote_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_approval_nonce_unique` ON `payout_conversions` (`approval_nonce`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_request_id_unique` ON `payout_conversions` (`request_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_conversion_per_replacement` ON `payout_conversions` (`attempt_id`) WHERE "payout_conversions"."state" in ('intent', 'booked', 'settled');--> statement-breakpoint
CREATE INDEX `conversions_by_incident` ON `payout_conversions` (`incident_id`);--> statement-breakpoint
CREATE INDEX `conversions_by_state` ON `payout_conversions` (`state`);--> statement-breakpoint
CREATE TABLE `funding_quotes` (
	`incident_id` text PRIMARY KEY NOT NULL,
	`quote` text NOT NULL,
	`fetched_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `incidents` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`payment_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`payee` text NOT NULL,
	`supplier_name` text NOT NULL,
	`reference` text NOT NULL,
	`reference_key` text NOT NULL,
	`amount_minor` integer NOT NULL,
	`currency` text NOT NULL,
	`value_micros` integer NOT NULL,
	`beneficiary_id` text NOT NULL,
	`method` text NOT NULL,
	`bank_fingerprint` text NOT NULL,
	`account` text NOT NULL,
	`state` text NOT NULL,
	`escalation` text,
	`evidence` text NOT NULL,
	`deferred_until` integer,
	`summary` text,
	`needs_owner` integer DEFAULT false NOT NULL,
	`held_back` integer DEFAULT false NOT NULL,
	`due_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `incidents_id_unique` ON `incidents` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `incidents_payment_id_unique` ON `incidents` (`payment_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_incident_per_invoice` ON `incidents` (`payee`,`reference_key`) WHERE "incidents"."state" <> 'withdrawn';--> statement-breakpoint
CREATE INDEX `incidents_by_reference` ON `incidents` (`payee`,`reference_key`);--> statement-breakpoint
CREATE INDEX `incidents_by_state` ON `incidents` (`state`);--> statement-breakpoint
CREATE INDEX `incidents_by_need` ON `incidents` (`needs_owner`);--> statement-breakpoint
CREATE INDEX `incidents_due` ON `incidents` (`due_at`) WHERE "incidents"."due_at" is not null;--> statement-breakpoint
CREATE TABLE `invoice_sightings` (
	`seq` integer PRIMARY KEY NOT NULL,
	`payment_id` text NOT NULL,
	`payee` text NOT NULL,
	`reference` text NOT NULL,
	`amount_minor` integer NOT NULL,
	`currency` text NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invoice_sightings_payment_id_unique` ON `invoice_sightings` (`payment_id`);--> statement-breakpoint
CREATE INDEX `sightings_by_amount` ON `invoice_sightings` (`payee`,`currency`,`amount_minor`,`at`);--> statement-breakpoint
CREATE TABLE `payout_totals` (
	`name` text PRIMARY KEY NOT NULL,
	`value` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `suppliers` (
	`payee` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`currency` text NOT NULL,
	`beneficiary_id` text NOT NULL,
	`method` text NOT NULL,
	`bank_fingerprint` text NOT NULL,
	`account` text NOT NULL,
	`registered_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `mandates` (
	`id` text PRIMARY KEY NOT NULL,
	`agent_id` text NOT NULL,
	`task` text NOT NULL,
	`max_micros` integer NOT NULL,
	`payees` text,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`revoked_at` integer
);
--> statement-breakpoint
CREATE INDEX `mandates_by_agent` ON `mandates` (`agent_id`,`expires_at`);--> statement-breakpoint
CREATE TABLE `policy_previews` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` integer NOT NULL,
	`base_version` integer NOT NULL,
	`policy` text NOT NULL,
	`sentences` text NOT NULL,
	`account` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `policy_previews_by_time` ON `policy_previews` (`created_at`);--> statement-breakpoint
CREATE TABLE `policy_shadow` (
	`id` text PRIMARY KEY NOT NULL,
	`started_at` integer NOT NULL,
	`after_seq` integer NOT NULL,
	`base_version` integer NOT NULL,
	`policy` text NOT NULL,
	`sentences` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `policy_versions` (
	`version` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`at` integer NOT NULL,
	`by` text NOT NULL,
	`source` text NOT NULL,
	`policy` text NOT NULL,
	`sentences` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `agent_standings` (
	`agent_id` text PRIMARY KEY NOT NULL,
	`paused_at` integer,
	`pause_reason` text,
	`reported_at` integer,
	`last_seen_at` integer,
	`recent` text
);
--> statement-breakpoint
CREATE TABLE `halts` (
	`id` integer PRIMARY KEY NOT NULL,
	`reason` text NOT NULL,
	`by` text NOT NULL,
	`at` integer NOT NULL
);
