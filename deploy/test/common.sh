# shellcheck shell=bash
# Sourced by every part, from the project's root. Whatever `start` starts, and the scratch folder,
# go when the part ends.

# shellcheck source=scripts/conda.sh
source scripts/conda.sh

bin=${BUILD_DIR:-$PWD/build}/bin
scratch=$(mktemp -d)
declare -A pid port

clean_up() {
  local status=$? name
  ((status == 0)) || tail -n 15 "$scratch"/*.log >&2 2>/dev/null || true
  for name in "${!pid[@]}"; do stop "$name"; done
  rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# start NAME COMMAND...: in the background, with its output in NAME.log.
start() {
  "${@:2}" >>"$scratch/$1.log" 2>&1 &
  pid[$1]=$!
}

stop() {
  kill -KILL "${pid[$1]}" 2>/dev/null || true
  wait "${pid[$1]}" 2>/dev/null || true
  unset "pid[$1]"
}

# finish NAME: waits for it to exit with 0.
finish() {
  wait "${pid[$1]}" || fail "$1 exited with $?"
  unset "pid[$1]"
}

# await WHAT COMMAND...: repeats the command until it succeeds, and only while the process named
# by `watched`, if any, is running.
watched=
await() {
  local deadline=$((SECONDS + 90))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting for $1"
    [[ -z $watched ]] || kill -0 "${pid[$watched]}" 2>/dev/null ||
      fail "$watched ended while waiting for $1"
    sleep 0.2
  done
}

# refuses MESSAGE COMMAND...: the command must fail, and say so.
refuses() {
  local output
  ! output=$("${@:2}" 2>&1) || fail "this should have been refused: ${*:2}"
  [[ $output == *"$1"* ]] || fail "expected \"$1\", but got: $output"
}

# Each run locks a block of ports until it ends, since one that is free now may be bound only later.
# They lie below the range that the kernel gives to outgoing connections.
lock_ports() {
  local lock
  for ((next_port = 10000; next_port < 30000; next_port += 200)); do
    mkdir -p "/tmp/ambit-ports-$next_port"
    exec {lock}<"/tmp/ambit-ports-$next_port"
    end_of_ports=$((next_port + 200))
    flock --nonblock "$lock" && return
    exec {lock}<&-
  done
  fail "other runs hold every block of ports"
}
lock_ports

# reserve_ports NAME...: sets port[NAME].
reserve_ports() {
  local name
  for name in "$@"; do
    while grep -qs "$(printf ':%04X ' "$next_port")" /proc/net/tcp{,6}; do ((++next_port)); done
    ((next_port < end_of_ports)) || fail "too few ports below $end_of_ports are free"
    port[$name]=$((next_port++))
  done
}

# get PORT_NAME PATH
get() { curl --silent --show-error --fail --max-time 10 --noproxy '*' "127.0.0.1:${port[$1]}$2"; }

# start_server NAME FLAG...: on the ports NAME and NAME-http.
start_server() {
  [[ -x $bin/ambit-server ]] || fail "build $bin/ambit-server first"
  start "$1" "$bin/ambit-server" --listen="127.0.0.1:${port[$1]}" \
    --http_listen="127.0.0.1:${port[$1-http]}" "${@:2}"
  await "$1" get "$1-http" /readyz
}

# expect_verified REPORT
expect_verified() {
  jq --exit-status '.sets_verified > 0 and .mismatches == 0' "$1" >/dev/null ||
    fail "the match was not verified: $(cat "$1")"
  jq --raw-output '"ok: \(.sets_verified) sets verified, \(.mismatches) mismatches"' "$1"
}
