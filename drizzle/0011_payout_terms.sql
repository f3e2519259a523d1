ALTER TABLE `payout_attempts` ADD `transfer_reason` text;--> statement-breakpoint
ALTER TABLE `payout_attempts` ADD `swift_charges` text;--> statement-breakpoint
ALTER TABLE `payout_attempts` ADD `other_terms` text;--> statement-breakpoint
ALTER TABLE `incidents` ADD `worked_at` integer;--> statement-breakpoint
ALTER TABLE `suppliers` ADD `account_key` text;--> statement-breakpoint
ALTER TABLE `suppliers` ADD `transfer_reason` text;--> statement-breakpoint
CREATE INDEX `suppliers_by_account` ON `suppliers` (`account_key`);--> statement-breakpoint
CREATE INDEX `unread_messages` ON `supplier_messages` (`incident_id`) WHERE "supplier_messages"."reading" is null;