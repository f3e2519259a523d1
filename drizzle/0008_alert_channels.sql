CREATE TABLE `alert_channels` (
	`id` text PRIMARY KEY NOT NULL,
	`type` text NOT NULL,
	`person_id` text,
	`label` text,
	`address` text,
	`topics` text,
	`last_sent_at` integer,
	`last_failed_at` integer,
	`last_error` text,
	`gone_at` integer,
	`cursor` integer,
	`due_at` integer
);
--> statement-breakpoint
CREATE TABLE `alert_quiet` (
	`key` text PRIMARY KEY NOT NULL,
	`until` integer NOT NULL
);
--> statement-breakpoint
ALTER TABLE `outbox` ADD `channel_id` text DEFAULT 'chat' NOT NULL;--> statement-breakpoint
ALTER TABLE `outbox` ADD `count` integer DEFAULT 1 NOT NULL;--> statement-breakpoint
INSERT INTO `alert_quiet` SELECT `dedupe_key`, `quiet_until` FROM `outbox`;
