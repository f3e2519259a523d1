CREATE TABLE `__moved` AS SELECT `payments`.`details` ->> '$.response.sha256' AS `sha256`, max(`expires_at`) - 604800000 AS `kept_at`, `payment_id`, length(`body`) AS `bytes` FROM `responses` JOIN `payments` ON `payments`.`id` = `payment_id` WHERE `sha256` IS NOT NULL GROUP BY `sha256`;--> statement-breakpoint
INSERT INTO `bodies` (`sha256`, `bytes`, `kept_at`, `place`) SELECT `sha256`, `bytes`, `kept_at`, 'pieces' FROM `__moved`;--> statement-breakpoint
WITH RECURSIVE `starts` (`at`) AS (SELECT 0 UNION ALL SELECT `at` + 524288 FROM `starts` WHERE `at` < 10485760) INSERT INTO `body_pieces` (`sha256`, `starts_at`, `data`) SELECT `sha256`, `at`, substr(`body`, `at` + 1, 524288) FROM `__moved` JOIN `responses` USING (`payment_id`) JOIN `starts` ON `at` < `bytes`;--> statement-breakpoint
DROP TABLE `__moved`;--> statement-breakpoint
DROP TABLE `responses`;
