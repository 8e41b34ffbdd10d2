#!/usr/bin/env bash
# Plays a verified match through HAProxy with mutual TLS on both sides, as the chart sets it up.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=deploy/test/common.sh
source deploy/test/common.sh
# shellcheck source=deploy/test/haproxy.sh
source deploy/test/haproxy.sh
scripts/packages.sh haproxy curl jq openssl

# certify NAME OPTION...
certify() {
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj "/CN=$1" \
    -keyout "$scratch/$1.key" -out "$scratch/$1.crt" "${@:2}" 2>>"$scratch/openssl.log"
}
leaf=(-CA "$scratch/ca.crt" -CAkey "$scratch/ca.key" -addext basicConstraints=CA:FALSE)
certify ca
certify tls "${leaf[@]}" -addext subjectAltName=DNS:ambit.test
certify game "${leaf[@]}"

servers=(server)
proxies=(proxy)
plan_fleet
start_server server --tls_cert_file="$scratch/tls.crt" --tls_key_file="$scratch/tls.key" \
  --tls_client_ca_file="$scratch/ca.crt"
PROXY_TLS_DIR=$scratch PROXY_TLS_NAME=ambit.test PROXY_TLS_VERIFY=required start_proxy proxy

play=("$bin/ambit-loadtest" --target="127.0.0.1:${port[proxy]}" --tls_ca_file="$scratch/ca.crt"
  --tls_server_name=ambit.test --players=20 --ticks=30 --unpaced)
refuses "no answer" "${play[@]}" --timeout_seconds=3
! grep world_created "$scratch/server.log" || fail "a caller without a certificate got through"
echo "ok: a caller without a certificate is refused"

"${play[@]}" --tls_cert_file="$scratch/game.crt" --tls_key_file="$scratch/game.key" \
  --verify --json >"$scratch/report.json"
expect_verified "$scratch/report.json"
