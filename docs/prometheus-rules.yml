# Sample alert rules for GET /api/metrics. They assume a scrape job named "tripwire".
groups:
  - name: tripwire
    rules:
      - alert: TripwireDown
        expr: up{job="tripwire"} == 0
        for: 2m
        annotations:
          summary: Tripwire does not answer, so agents cannot pay.
      - alert: TripwireHalted
        expr: max(tripwire_halted) == 1
        annotations:
          summary: Tripwire is halted.
      - alert: TripwirePaymentUnknown
        expr: max(tripwire_oldest_open_payment_seconds{status="payment_unknown"}) > 7200
        annotations:
          summary: A payment has been unconfirmed for two hours.
      - alert: TripwirePaymentWaiting
        expr: max(tripwire_oldest_open_payment_seconds{status="pending_human"}) > 600
        annotations:
          summary: A payment has waited ten minutes for a person.
      - alert: TripwireManyBlocks
        expr: max(tripwire_recently_blocked_payments) > 20
        annotations:
          summary: More than 20 payments were blocked in 15 minutes.
      - alert: TripwireSlowSends
        expr: histogram_quantile(0.9, sum by (le) (rate(tripwire_phase_seconds_bucket{phase="send"}[10m]))) > 10
        for: 10m
        annotations:
          summary: One paid request in ten takes over ten seconds.
      - alert: TripwireLowBalance
        expr: min by (network, asset) (tripwire_balance_usd) < 10
        annotations:
          summary: The wallet holds less than $10 of {{ $labels.asset }} on {{ $labels.network }}.
      - alert: TripwireBalanceUnreadable
        expr: max by (network) (tripwire_balance_unreadable) == 1
        for: 15m
        annotations:
          summary: The wallet on {{ $labels.network }} is not being watched.
      - alert: TripwireAlertsFailing
        expr: max by (type) (tripwire_failing_alert_channels) > 0
        for: 10m
        annotations:
          summary: Tripwire's own {{ $labels.type }} alerts are not arriving.
