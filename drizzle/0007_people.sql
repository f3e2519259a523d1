CREATE TABLE `invitations` (
	`digest` text PRIMARY KEY NOT NULL,
	`person_id` text NOT NULL,
	`issued_by` text NOT NULL,
	`expires_at` integer NOT NULL,
	`ended` text
);
--> statement-breakpoint
CREATE TABLE `people` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`role` text NOT NULL,
	`limit_micros` integer,
	`unconfirmed` integer NOT NULL,
	`created_at` integer NOT NULL,
	`removed_at` integer
);
--> statement-breakpoint
CREATE TABLE `proposals` (
	`id` text PRIMARY KEY NOT NULL,
	`fingerprint` text NOT NULL,
	`change` text NOT NULL,
	`summary` text NOT NULL,
	`answers` text NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL,
	`outcome` text
);
--> statement-breakpoint
CREATE INDEX `proposals_open` ON `proposals` (`outcome`,`expires_at`);--> statement-breakpoint
ALTER TABLE `agent_keys` ADD `expires_at` integer;--> statement-breakpoint
ALTER TABLE `passkeys` ADD `person_id` text;--> statement-breakpoint
ALTER TABLE `sessions` ADD `passkey_id` text;