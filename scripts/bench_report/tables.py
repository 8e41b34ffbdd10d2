"""The Markdown tables of docs/performance.md."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from results import NotRun, Results, benchmark_of, number
from targets import SCENES, all_targets

BURSTS = {
    "burst/join": "A tick of `royale` in which a player joins",
    "burst/drop": "100 players leave the aircraft in one tick",
    "burst/load/royale": "Loading `royale`",
    "burst/load/continent": "Loading `continent`",
    "client/rebuild/match": "Rebuilding `match` through the client and a server",
}


def worlds_row(trials: Sequence[dict[str, float]]) -> list[str]:
    """What the search found, and which side gave out first."""
    held = max((t["worlds"] for t in trials if t["late_share"] < 0.01), default=0)
    failures = [t for t in trials if t["worlds"] > held]
    what = "`match` worlds on one core at 30 Hz, under 1% of ticks late"
    if not failures:
        return [what, f"at least {held}", "none", "no larger trial was finished"]
    failure = min(failures, key=lambda t: t["worlds"])
    server, generator = failure["server_busy"], failure["generator_busy"]
    outcome = (f"{failure['worlds']} failed, with the server {server:.0%} busy "
               f"and the load generator {generator:.0%}")
    if generator > server:
        return [what, f"at least {held}", "none", outcome + ": the generator was the likely limit"]
    return [what, str(held), "none", outcome]


def table(header: Sequence[str], alignment: str, rows: Iterable[Sequence[str]]) -> str:
    """`alignment` has an l or an r for each column. Without rows there is no table."""
    body = list(rows)
    rule = ["--:" if side == "r" else "---" for side in alignment]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *body)) if body else ""


def targets_table(r: Results, trials: Sequence[dict[str, float]]) -> tuple[str, list[str]]:
    """The table, and what it had to leave out."""
    rows, left_out = [], []
    for target in all_targets(r):
        try:
            rows.append(target.row())
        except NotRun as name:
            left_out.append(str(name))
    if trials:
        rows.append(worlds_row(trials))
    else:
        left_out.append("worlds/match")
    text = table(["What", "Measured", "Target", "Result"], "lrrl", rows)
    if "†" in text:
        text += "\n\n† The goal is qualitative (the same, flat, near linear); this bound tests it."
    return text, left_out


def ticks_table(r: Results) -> str:
    def cell(name: str, counter: str = "mean") -> str:
        with suppress(NotRun):
            return number(r.get(name, counter))
        return ""

    rows = []
    for scene in SCENES:
        cells = [cell(f"tick/{scene}/grid", counter) for counter in ("mean", "p50", "p99", "max")]
        cells += [cell(benchmark_of(scene, engine))
                  for engine in ("quadtree", "server", "rtree", "coverage_grid")]
        if any(cells):
            rows.append([f"`{scene}`", *cells])
    return table(["Milliseconds a tick", "Grid", "its p50", "its p99", "its max", "Quadtree",
                  "Whole server", "R-tree", "Coverage grid"], "lrrrrrrrr", rows)


def others_table(r: Results) -> str:
    figures = [(what, name, "mean") for name, what in BURSTS.items()] + [
        ("A tick of `match` with a schedule", "schedule/match", "mean"),
        ("The game thread's part of a tick of `match`", "client/game_thread/match", "mean"),
        ("A round trip of `match` at 30 Hz, p50", "wire/match", "p50"),
        ("A round trip of `match` at 30 Hz, p99", "wire/match", "p99"),
    ]
    rows = []
    for what, name, counter in figures:
        with suppress(NotRun):
            rows.append([what, number(r.get(name, counter))])
    return table(["Bursts and other times", "Milliseconds"], "lr", rows)
