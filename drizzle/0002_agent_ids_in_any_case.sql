DROP INDEX `payments_by_request_key`;--> statement-breakpoint
DROP INDEX `payments_by_agent`;--> statement-breakpoint
DROP INDEX `payments_undecided`;--> statement-breakpoint
CREATE UNIQUE INDEX `payments_by_request_key` ON `payments` (`request_key`,`agent_id`) WHERE "payments"."request_key" is not null;--> statement-breakpoint
CREATE INDEX `payments_by_agent` ON `payments` ("agent_id" collate nocase,`created_at`);--> statement-breakpoint
CREATE INDEX `payments_undecided` ON `payments` ("agent_id" collate nocase,`phase`) WHERE "payments"."decided_at" is null;--> statement-breakpoint
DROP INDEX `mandates_by_agent`;--> statement-breakpoint
CREATE INDEX `mandates_by_agent` ON `mandates` ("agent_id" collate nocase,`expires_at`);--> statement-breakpoint
-- These were kept for each spelling of an agent. Each is summed again from the payments when it is next read.
DELETE FROM `spend_counters` WHERE `agent` <> '';
