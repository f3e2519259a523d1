ALTER TABLE `payments` ADD `waiver` text GENERATED ALWAYS AS (details ->> '$.waiver') VIRTUAL;--> statement-breakpoint
ALTER TABLE `payments` ADD `verdict_kind` text GENERATED ALWAYS AS (iif(details ->> '$.verdict.of' = id, details ->> '$.verdict.kind', null)) VIRTUAL;--> statement-breakpoint
ALTER TABLE `payments` ADD `verdict_round` integer GENERATED ALWAYS AS (details ->> '$.verdict.round') VIRTUAL;--> statement-breakpoint
ALTER TABLE `payments` ADD `verdict_of` text GENERATED ALWAYS AS (details ->> '$.verdict.of') VIRTUAL;--> statement-breakpoint
CREATE INDEX `payments_small_change` ON `payments` (`seq`,`payee`) WHERE waiver = 'small_change' and not listed;--> statement-breakpoint
CREATE INDEX `payments_giving_verdicts` ON `payments` (`verdict_kind`,`verdict_round`) WHERE "payments"."verdict_kind" is not null;--> statement-breakpoint
CREATE INDEX `payments_by_verdict` ON `payments` (`verdict_of`,`counted_micros`) WHERE "payments"."verdict_of" is not null;