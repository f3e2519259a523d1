CREATE TABLE `bodies` (
	`sha256` text PRIMARY KEY NOT NULL,
	`bytes` integer NOT NULL,
	`kept_at` integer NOT NULL,
	`place` text NOT NULL,
	`data` blob
);
--> statement-breakpoint
CREATE INDEX `bodies_by_age` ON `bodies` (`kept_at`,`bytes`);--> statement-breakpoint
CREATE TABLE `body_pieces` (
	`sha256` text NOT NULL,
	`starts_at` integer NOT NULL,
	`data` blob NOT NULL,
	PRIMARY KEY(`sha256`, `starts_at`)
);
--> statement-breakpoint
CREATE TABLE `open_calls` (
	`payment_id` text PRIMARY KEY NOT NULL,
	`fingerprint` text NOT NULL,
	`holder` text,
	`held_until` integer,
	`failed_at` integer
);
--> statement-breakpoint
CREATE INDEX `open_calls_by_fingerprint` ON `open_calls` (`fingerprint`);--> statement-breakpoint
ALTER TABLE `payments` ADD `content_sha256` text GENERATED ALWAYS AS (intent ->> '$.content.sha256') VIRTUAL;