#!/usr/bin/env bash
# Plays one verified world of four zones through HAProxy. It is split over two replicas on purpose,
# a replica is added, its own drains, and that one is killed. Each time, all four must end up together.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=deploy/test/common.sh
source deploy/test/common.sh
# shellcheck source=deploy/test/haproxy.sh
source deploy/test/haproxy.sh
scripts/packages.sh haproxy curl jq socat
conda_packages grpcurl

servers=(a b c)
proxies=(proxy)
plan_fleet
flags=(--drain_timeout=10m --threads=1 --max_writers=5)
world=any

# call SERVER_OR_PROXY METHOD [REQUEST]
call() {
  grpcurl -plaintext -max-time 30 -import-path proto -proto ambit/v1/interest.proto \
    -H "ambit-world: $world" -d "${3:-"{}"}" "127.0.0.1:${port[$1]}" "ambit.v1.InterestService/$2"
}
# all_play_on SERVER...: sets `home` to the one on which four zones are past their loads, and have
# clocks past `since`. A replica that they have left lists them for a while, at their old times.
since=0
all_play_on() {
  for home in "$@"; do
    call "$home" ListWorlds | jq --exit-status --argjson since "$since" '[.worlds[]?.writers[].status |
      select(.state == "WRITER_STATE_PLAYING" and (.tick | tonumber) > 5 and .time > $since)] |
      length == 4' && return
  done
  return 1
}
join() { call "$1" CreateWorld "{\"world\": \"$world\", \"writer\": $2, \"config\": $config}" >/dev/null; }
leave() { call "$1" DeleteWorld "{\"world\": \"$world\", \"writer\": $2}" >/dev/null; }

for server in a b; do start_server "$server" "${flags[@]}"; done
start_proxy proxy
await "the proxy to miss c" sees proxy c DOWN

play() {
  exec "$bin/ambit-loadtest" --target="127.0.0.1:${port[proxy]}" --zones=4 --scene=crowd \
    --players=40 --entities=800 --tick_rate=10 --ticks=300 --timeout_seconds=90 --verify --json \
    >"$scratch/report.json"
}
start match play
watched=match
await "the zones to load" all_play_on a b
world=$(call "$home" ListWorlds | jq --raw-output '.worlds[0].world')
config='{"tick_rate": 10}'
echo "ok: four zones met on $home"

# The streams stay where they are, but the table forgets the world, and a join creates it elsewhere.
first=$home
other=$([[ $first == a ]] && echo b || echo a)
tell_proxy proxy "set server replicas/$first state drain; clear table replicas"
join proxy 9
tell_proxy proxy "set server replicas/$first state ready"
await "the halves to find each other" all_play_on "$other"
leave proxy 9
echo "ok: the zones left $first for the half on $other"

start_server c "${flags[@]}"
await "the proxy to find c" sees proxy c UP
kill -TERM "${pid[$other]}"
await "the proxy to see $other drain" sees proxy "$other" NOLB
join proxy 10
refuses max_writers join proxy 11
leave "$other" 10
join proxy 11
leave "$other" 11
sleep 1 # Until no zone lists those two.
all_play_on "$other" >/dev/null || fail "the zones did not stay on the draining replica"
echo "ok: a draining replica takes joins, and a refused one moves nothing"

since=$(call "$other" ListWorlds | jq '[.worlds[].writers[].status.time // 0] | max')
stop "$other"
await "the zones to move together" all_play_on "$first" c
finish match
expect_verified "$scratch/report.json"
