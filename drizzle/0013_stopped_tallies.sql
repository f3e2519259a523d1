DELETE FROM `tallies` WHERE `name` = 'blocked_day';--> statement-breakpoint
INSERT INTO `tallies` (`name`, `bucket`, `key`, `micros`, `count`)
SELECT 'stopped_day', `created_at` - `created_at` % 86400000, `code`,
	sum(min(`amount_micros`, iif(`details` ->> '$.quote.state' = 'priced', `details` ->> '$.quote.priceMicros', `amount_micros`))), count(*)
FROM `payments`
WHERE `status` = 'blocked' AND `code` NOT IN (
	'halted', 'agent_paused', 'too_many_waiting', 'merchant_failing', 'expired', 'price_unreadable',
	'cancelled', 'payment_failed', 'nothing_to_pay', 'rail_not_configured'
)
GROUP BY 2, 3;
