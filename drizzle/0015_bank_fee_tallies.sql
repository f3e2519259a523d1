DELETE FROM `tallies` WHERE `name` = 'bank_fee_day';--> statement-breakpoint
INSERT INTO `tallies` (`name`, `bucket`, `key`, `micros`, `count`)
SELECT 'bank_fee_day', `payout_attempts`.`created_at` - `payout_attempts`.`created_at` % 86400000, '',
	sum(cast(round(`incidents`.`value_micros` / 10000.0 / `incidents`.`amount_minor` * `payout_attempts`.`fee_minor`) AS integer) * 10000), count(*)
FROM `payout_attempts` JOIN `incidents` ON `incidents`.`id` = `payout_attempts`.`incident_id`
WHERE `payout_attempts`.`transfer_id` IS NOT NULL AND `payout_attempts`.`fee_minor` > 0
GROUP BY 2;
