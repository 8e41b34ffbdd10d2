# shellcheck shell=bash disable=SC2154  # common.sh sets scratch and port.
# Sourced after common.sh. Runs the shipped routing, with replicas and peers on loopback.

PATH=$PATH:/usr/sbin
servers=()
proxies=()

# Gives ports to all that the two lists name.
plan_fleet() {
  local name
  for name in "${servers[@]}"; do reserve_ports "$name" "$name-http"; done
  for name in "${proxies[@]}"; do reserve_ports "$name" "$name-http" "$name-peer"; done
}

start_proxy() {
  local name
  {
    cat deploy/helm/ambit/files/routing.cfg
    for name in "${servers[@]}"; do
      echo "server $name 127.0.0.1:${port[$name]} port ${port[$name-http]}"
    done
    echo "peers proxies"
    for name in "${proxies[@]}"; do echo "peer $name 127.0.0.1:${port[$name-peer]}"; done
    # By default, HAProxy would share a port that another has, and each would get some calls.
    printf 'global\nnoreuseport\nstats socket %s level admin\n' "$scratch/$1.sock"
  } >"$scratch/$1.cfg"
  PROXY_LISTEN=127.0.0.1:${port[$1]} PROXY_HTTP_LISTEN=127.0.0.1:${port[$1-http]} \
    start "$1" haproxy -db -L "$1" -f "$scratch/$1.cfg"
  await "$1" get "$1-http" /healthz
}

# tell_proxy PROXY COMMAND: of HAProxy's runtime interface.
tell_proxy() { socat - "UNIX-CONNECT:$scratch/$1.sock" <<<"$2" >/dev/null; }

# sees PROXY SERVER STATE
sees() {
  [[ $(get "$1-http" /metrics) == *"_status{proxy=\"replicas\",server=\"$2\",state=\"$3\"} 1"* ]]
}
