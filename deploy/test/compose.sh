#!/usr/bin/env bash
# Checks what can be checked of the Compose file without a Docker engine.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=deploy/test/common.sh
source deploy/test/common.sh
scripts/packages.sh haproxy jq
conda_packages docker-compose

docker-compose --file deploy/compose.yaml --profile loadtest config --format json >"$scratch/compose"
query() { jq --raw-output "$1" "$scratch/compose"; }

[[ $(query '[.services[].ports[]?.host_ip] | unique[]') == 127.0.0.1 ]] ||
  fail "a published port is not on loopback"
query '.services[].volumes[]? | select(.type == "bind") | .source' | xargs -d '\n' ls >/dev/null
query '.services["ambit-0"].command[]' | xargs "$bin/ambit-server" --version >/dev/null
echo "ok: the Compose file"

query '.services.proxy.volumes[].source' | xargs -d '\n' cat >"$scratch/haproxy.cfg"
mapfile -t variables < <(query '.services.proxy.environment | to_entries[] | "\(.key)=\(.value)"')
env "${variables[@]}" /usr/sbin/haproxy -c -dW -L proxy -f "$scratch/haproxy.cfg"
