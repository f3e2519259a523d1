CREATE TABLE `__new_agent_runs` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`started_at` integer NOT NULL,
	`brief` text NOT NULL,
	`started_by` text NOT NULL,
	`incident_id` text,
	`actor` text NOT NULL,
	`state` text NOT NULL,
	`report` text,
	`lease_until` integer,
	`stop_asked` integer DEFAULT false NOT NULL,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "run_state" CHECK(state in ('running', 'finished', 'step_limit', 'cancelled', 'failed')),
	CONSTRAINT "only_running_holds_lease" CHECK((state = 'running') = (lease_until is not null))
);
--> statement-breakpoint
INSERT INTO `__new_agent_runs`("seq", "id", "started_at", "brief", "started_by", "incident_id", "actor", "state", "report", "lease_until", "stop_asked") SELECT "seq", "id", "started_at", "brief", "started_by", "incident_id", "actor", "state", "report", iif("state" = 'running', "lease_until", null), "stop_asked" FROM `agent_runs`;--> statement-breakpoint
DROP TABLE `agent_runs`;--> statement-breakpoint
ALTER TABLE `__new_agent_runs` RENAME TO `agent_runs`;--> statement-breakpoint
CREATE UNIQUE INDEX `agent_runs_id_unique` ON `agent_runs` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_run_at_a_time` ON `agent_runs` (`state`) WHERE "agent_runs"."state" = 'running';--> statement-breakpoint
CREATE INDEX `runs_by_incident` ON `agent_runs` (`incident_id`);--> statement-breakpoint
CREATE INDEX `runs_by_brief` ON `agent_runs` (`brief`,`started_by`);--> statement-breakpoint
CREATE INDEX `runs_by_lease` ON `agent_runs` (`lease_until`) WHERE "agent_runs"."lease_until" is not null;--> statement-breakpoint
CREATE TABLE `__new_supplier_drafts` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`attempt_id` text NOT NULL,
	`created_at` integer NOT NULL,
	`kind` text NOT NULL,
	`by` text NOT NULL,
	`words` text NOT NULL,
	`facts` text NOT NULL,
	`state` text NOT NULL,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`attempt_id`) REFERENCES `payout_attempts`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "draft_kind" CHECK(kind in ('send_status', 'send_proof', 'request_correction')),
	CONSTRAINT "draft_state" CHECK(state in ('waiting', 'sent', 'discarded'))
);
--> statement-breakpoint
INSERT INTO `__new_supplier_drafts`("seq", "id", "incident_id", "attempt_id", "created_at", "kind", "by", "words", "facts", "state") SELECT "seq", "id", "incident_id", "attempt_id", "created_at", "kind", "by", "words", "facts", "state" FROM `supplier_drafts`;--> statement-breakpoint
DROP TABLE `supplier_drafts`;--> statement-breakpoint
ALTER TABLE `__new_supplier_drafts` RENAME TO `supplier_drafts`;--> statement-breakpoint
CREATE UNIQUE INDEX `supplier_drafts_id_unique` ON `supplier_drafts` (`id`);--> statement-breakpoint
CREATE INDEX `drafts_by_incident` ON `supplier_drafts` (`incident_id`);--> statement-breakpoint
CREATE INDEX `drafts_by_attempt` ON `supplier_drafts` (`attempt_id`);--> statement-breakpoint
CREATE TABLE `__new_payout_conversions` (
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
	`bank_status` text,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`attempt_id`) REFERENCES `payout_attempts`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "conversion_state" CHECK(state in ('intent', 'booked', 'settled', 'cancelled', 'abandoned')),
	CONSTRAINT "conversion_authority" CHECK(authority in ('ladder', 'policy', 'owner')),
	CONSTRAINT "conversion_amounts" CHECK(buy_minor > 0 and sell_minor >= 0 and open_sends >= 0),
	CONSTRAINT "booked_has_bank_id" CHECK(state = 'abandoned' or (state = 'intent') = (bank_id is null)),
	CONSTRAINT "abandoned_conversion_says_why" CHECK(state <> 'abandoned' or ended_because is not null)
);
--> statement-breakpoint
INSERT INTO `__new_payout_conversions`("seq", "id", "incident_id", "attempt_id", "created_at", "state", "buy_minor", "buy_currency", "sell_minor", "sell_currency", "rate", "quote_id", "quote_expires_at", "approval_nonce", "authority", "approved_by", "reason", "request_id", "open_sends", "first_sent_at", "last_sent_at", "ended_because", "bank_id", "bank_status") SELECT "seq", "id", "incident_id", "attempt_id", "created_at", "state", "buy_minor", "buy_currency", "sell_minor", "sell_currency", "rate", "quote_id", "quote_expires_at", "approval_nonce", "authority", "approved_by", "reason", "request_id", "open_sends", "first_sent_at", "last_sent_at", "ended_because", "bank_id", "bank_status" FROM `payout_conversions`;--> statement-breakpoint
DROP TABLE `payout_conversions`;--> statement-breakpoint
ALTER TABLE `__new_payout_conversions` RENAME TO `payout_conversions`;--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_id_unique` ON `payout_conversions` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_quote_id_unique` ON `payout_conversions` (`quote_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_approval_nonce_unique` ON `payout_conversions` (`approval_nonce`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_conversions_request_id_unique` ON `payout_conversions` (`request_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_conversion_per_replacement` ON `payout_conversions` (`attempt_id`) WHERE "payout_conversions"."state" in ('intent', 'booked', 'settled');--> statement-breakpoint
CREATE INDEX `conversions_by_incident` ON `payout_conversions` (`incident_id`);--> statement-breakpoint
CREATE INDEX `conversions_by_attempt` ON `payout_conversions` (`attempt_id`);--> statement-breakpoint
CREATE INDEX `conversions_by_state` ON `payout_conversions` (`state`);--> statement-breakpoint
CREATE TABLE `__new_payout_attempts` (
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
	`fee_minor` integer DEFAULT 0 NOT NULL,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "attempt_state" CHECK(state in ('intent', 'live', 'paid', 'dead', 'abandoned')),
	CONSTRAINT "attempt_method" CHECK(method in ('LOCAL', 'SWIFT')),
	CONSTRAINT "attempt_authority" CHECK(authority in ('ladder', 'policy', 'owner')),
	CONSTRAINT "attempt_amounts" CHECK(amount_minor > 0 and open_sends >= 0),
	CONSTRAINT "confirmed_has_transfer" CHECK(state = 'abandoned' or (state = 'intent') = (transfer_id is null)),
	CONSTRAINT "only_the_bank_says_paid" CHECK(state <> 'paid' or bank_status is 'PAID'),
	CONSTRAINT "only_cancelled_is_dead" CHECK(state <> 'dead' or bank_status is 'CANCELLED'),
	CONSTRAINT "abandoned_attempt_says_why" CHECK(state <> 'abandoned' or ended_because is not null)
);
--> statement-breakpoint
INSERT INTO `__new_payout_attempts`("seq", "id", "incident_id", "created_at", "state", "amount_minor", "currency", "beneficiary_id", "method", "bank_fingerprint", "account", "approval_nonce", "authority", "approved_by", "reason", "request_id", "open_sends", "first_sent_at", "last_sent_at", "ended_because", "transfer_id", "short_reference", "bank_status", "bank_updated_at", "status_since", "failure_code", "fee_minor") SELECT "seq", "id", "incident_id", "created_at", "state", "amount_minor", "currency", "beneficiary_id", "method", "bank_fingerprint", "account", "approval_nonce", "authority", "approved_by", "reason", "request_id", "open_sends", "first_sent_at", "last_sent_at", "ended_because", "transfer_id", "short_reference", "bank_status", "bank_updated_at", "status_since", "failure_code", "fee_minor" FROM `payout_attempts`;--> statement-breakpoint
DROP TABLE `payout_attempts`;--> statement-breakpoint
ALTER TABLE `__new_payout_attempts` RENAME TO `payout_attempts`;--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_id_unique` ON `payout_attempts` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_approval_nonce_unique` ON `payout_attempts` (`approval_nonce`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_request_id_unique` ON `payout_attempts` (`request_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `payout_attempts_transfer_id_unique` ON `payout_attempts` (`transfer_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_open_attempt` ON `payout_attempts` (`incident_id`) WHERE "payout_attempts"."state" in ('intent', 'live', 'paid');--> statement-breakpoint
CREATE INDEX `attempts_by_incident` ON `payout_attempts` (`incident_id`);--> statement-breakpoint
CREATE INDEX `attempts_by_state` ON `payout_attempts` (`state`);--> statement-breakpoint
CREATE TABLE `__new_payout_certificates` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`issued_at` integer NOT NULL,
	`took_ms` integer NOT NULL,
	`body` text NOT NULL,
	`signature` text NOT NULL,
	`revoked_at` integer,
	`revoked_because` text,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "revoked_says_why" CHECK((revoked_at is null) = (revoked_because is null))
);
--> statement-breakpoint
INSERT INTO `__new_payout_certificates`("seq", "id", "incident_id", "issued_at", "took_ms", "body", "signature", "revoked_at", "revoked_because") SELECT "seq", "id", "incident_id", "issued_at", "took_ms", "body", "signature", "revoked_at", "revoked_because" FROM `payout_certificates`;--> statement-breakpoint
DROP TABLE `payout_certificates`;--> statement-breakpoint
ALTER TABLE `__new_payout_certificates` RENAME TO `payout_certificates`;--> statement-breakpoint
CREATE UNIQUE INDEX `payout_certificates_id_unique` ON `payout_certificates` (`id`);--> statement-breakpoint
CREATE INDEX `certificates_by_incident` ON `payout_certificates` (`incident_id`);--> statement-breakpoint
CREATE TABLE `__new_incidents` (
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
	`due_at` integer,
	CONSTRAINT "incident_state" CHECK(state in ('open', 'escalated', 'closed', 'withdrawn', 'written_off')),
	CONSTRAINT "incident_method" CHECK(method in ('LOCAL', 'SWIFT')),
	CONSTRAINT "incident_amounts" CHECK(amount_minor > 0 and value_micros > 0),
	CONSTRAINT "only_escalated_has_escalation" CHECK((state = 'escalated') = (escalation is not null))
);
--> statement-breakpoint
INSERT INTO `__new_incidents`("seq", "id", "payment_id", "created_at", "payee", "supplier_name", "reference", "reference_key", "amount_minor", "currency", "value_micros", "beneficiary_id", "method", "bank_fingerprint", "account", "state", "escalation", "evidence", "deferred_until", "summary", "needs_owner", "held_back", "due_at") SELECT "seq", "id", "payment_id", "created_at", "payee", "supplier_name", "reference", "reference_key", "amount_minor", "currency", "value_micros", "beneficiary_id", "method", "bank_fingerprint", "account", "state", "escalation", "evidence", "deferred_until", "summary", "needs_owner", "held_back", "due_at" FROM `incidents`;--> statement-breakpoint
DROP TABLE `incidents`;--> statement-breakpoint
ALTER TABLE `__new_incidents` RENAME TO `incidents`;--> statement-breakpoint
CREATE UNIQUE INDEX `incidents_id_unique` ON `incidents` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `incidents_payment_id_unique` ON `incidents` (`payment_id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_incident_per_invoice` ON `incidents` (`payee`,`reference_key`) WHERE "incidents"."state" <> 'withdrawn';--> statement-breakpoint
CREATE INDEX `incidents_by_reference` ON `incidents` (`payee`,`reference_key`);--> statement-breakpoint
CREATE INDEX `incidents_by_state` ON `incidents` (`state`);--> statement-breakpoint
CREATE INDEX `incidents_by_need` ON `incidents` (`needs_owner`);--> statement-breakpoint
CREATE INDEX `incidents_due` ON `incidents` (`due_at`) WHERE "incidents"."due_at" is not null;--> statement-breakpoint
CREATE TABLE `__new_suppliers` (
	`payee` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`currency` text NOT NULL,
	`beneficiary_id` text NOT NULL,
	`method` text NOT NULL,
	`bank_fingerprint` text NOT NULL,
	`account` text NOT NULL,
	`registered_at` integer NOT NULL,
	CONSTRAINT "supplier_method" CHECK(method in ('LOCAL', 'SWIFT'))
);
--> statement-breakpoint
INSERT INTO `__new_suppliers`("payee", "name", "currency", "beneficiary_id", "method", "bank_fingerprint", "account", "registered_at") SELECT "payee", "name", "currency", "beneficiary_id", "method", "bank_fingerprint", "account", "registered_at" FROM `suppliers`;--> statement-breakpoint
DROP TABLE `suppliers`;--> statement-breakpoint
ALTER TABLE `__new_suppliers` RENAME TO `suppliers`;--> statement-breakpoint
CREATE TABLE `__new_agent_steps` (
	`seq` integer PRIMARY KEY NOT NULL,
	`run_id` text NOT NULL,
	`step` text NOT NULL,
	FOREIGN KEY (`run_id`) REFERENCES `agent_runs`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
INSERT INTO `__new_agent_steps`("seq", "run_id", "step") SELECT "seq", "run_id", "step" FROM `agent_steps`;--> statement-breakpoint
DROP TABLE `agent_steps`;--> statement-breakpoint
ALTER TABLE `__new_agent_steps` RENAME TO `agent_steps`;--> statement-breakpoint
CREATE INDEX `steps_by_run` ON `agent_steps` (`run_id`);--> statement-breakpoint
CREATE TABLE `__new_pending_wakes` (
	`incident_id` text PRIMARY KEY NOT NULL,
	`due_at` integer NOT NULL,
	`causes` text NOT NULL,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
INSERT INTO `__new_pending_wakes`("incident_id", "due_at", "causes") SELECT "incident_id", "due_at", "causes" FROM `pending_wakes`;--> statement-breakpoint
DROP TABLE `pending_wakes`;--> statement-breakpoint
ALTER TABLE `__new_pending_wakes` RENAME TO `pending_wakes`;--> statement-breakpoint
CREATE TABLE `__new_supplier_messages` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`incident_id` text NOT NULL,
	`received_at` integer NOT NULL,
	`sender` text,
	`reply_to` text,
	`subject` text,
	`text` text NOT NULL,
	`digest` text NOT NULL,
	`reading` text,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
INSERT INTO `__new_supplier_messages`("seq", "id", "incident_id", "received_at", "sender", "reply_to", "subject", "text", "digest", "reading") SELECT "seq", "id", "incident_id", "received_at", "sender", "reply_to", "subject", "text", "digest", "reading" FROM `supplier_messages`;--> statement-breakpoint
DROP TABLE `supplier_messages`;--> statement-breakpoint
ALTER TABLE `__new_supplier_messages` RENAME TO `supplier_messages`;--> statement-breakpoint
CREATE UNIQUE INDEX `supplier_messages_id_unique` ON `supplier_messages` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `one_copy_of_a_message` ON `supplier_messages` (`incident_id`,`digest`);--> statement-breakpoint
CREATE TABLE `__new_bank_events` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`incident_id` text,
	`outcome` text NOT NULL,
	`received_at` integer NOT NULL,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
INSERT INTO `__new_bank_events`("id", "name", "incident_id", "outcome", "received_at") SELECT "id", "name", "incident_id", "outcome", "received_at" FROM `bank_events`;--> statement-breakpoint
DROP TABLE `bank_events`;--> statement-breakpoint
ALTER TABLE `__new_bank_events` RENAME TO `bank_events`;--> statement-breakpoint
CREATE INDEX `bank_events_by_incident` ON `bank_events` (`incident_id`);--> statement-breakpoint
CREATE TABLE `__new_funding_quotes` (
	`incident_id` text PRIMARY KEY NOT NULL,
	`quote` text NOT NULL,
	`fetched_at` integer NOT NULL,
	FOREIGN KEY (`incident_id`) REFERENCES `incidents`(`id`) ON UPDATE no action ON DELETE no action
);
--> statement-breakpoint
INSERT INTO `__new_funding_quotes`("incident_id", "quote", "fetched_at") SELECT "incident_id", "quote", "fetched_at" FROM `funding_quotes`;--> statement-breakpoint
DROP TABLE `funding_quotes`;--> statement-breakpoint
ALTER TABLE `__new_funding_quotes` RENAME TO `funding_quotes`;