#!/bin/sh
# Buys a job for at most 25 cents, then polls it, which is free.
#   sh examples/job.sh
set -eu
tripwire=${TRIPWIRE_URL:-http://127.0.0.1:8787}

call() {
  curl --silent --show-error --fail-with-body --header "Tripwire-Key: ${TRIPWIRE_AGENT_KEY:-demo}" "$@"
}

job=$(call --output /dev/null --write-out '%header{location}' \
  --header 'Tripwire-Task: Chart the tides of this week' --header 'Tripwire-Max-Usd: 0.25' \
  --json '{"chart": "tides"}' "$tripwire/api/pay/jobs.demo.example/jobs")

while [ "$(call --output /dev/null --write-out '%{http_code}' "$tripwire$job")" = 202 ]; do sleep 1; done
call "$tripwire$job"
