#!/usr/bin/env bash
# Has promtool check a live server's metrics, the Prometheus configuration and the alert rules.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=deploy/test/common.sh
source deploy/test/common.sh
scripts/packages.sh prometheus curl

reserve_ports server server-http
start_server server
"$bin/ambit-loadtest" --target="127.0.0.1:${port[server]}" --players=8 --entities=400 --ticks=30 \
  --unpaced >"$scratch/match.log"
get server-http /metrics >"$scratch/metrics"
promtool check metrics <"$scratch/metrics"
echo "ok: the metrics"

promtool check config deploy/compose/prometheus.yaml
promtool test rules deploy/test/alerts_test.yaml

# A rule on a series that does not exist is valid, and never fires.
mapfile -t series < <(grep -oE 'ambit_[a-z_]+(\{[^}]*\})?' deploy/compose/alerts.yaml)
for name in "${series[@]}"; do
  grep -q "^${name}[ {]" "$scratch/metrics" || fail "the server has no series $name"
done
echo "ok: the server has the ${#series[@]} series that the rules use"
