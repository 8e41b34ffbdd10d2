#!/usr/bin/env python3
"""Turns the figures that scripts/bench.sh saved into Markdown tables and a chart."""

import argparse
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3}

# Speed-ups to reach over the faster baseline.
ENGINE_TARGETS = {"royale": 10, "crowd": 20, "uniform": 8, "continent": 15, "teleport": 1}
SERVER_TARGETS = {"royale": 3, "crowd": 12, "uniform": 5, "continent": 10}
STEADY_SCENES = ("royale", "crowd", "uniform", "continent")
SCENES = (*STEADY_SCENES, "teleport", "match")
AWKWARD_WORLDS = {
    "followers": "followers of one leader",
    "items": "items of one owner",
    "chain": "links in one chain",
    "one_point": "entities on one point",
    "one_group": "entities in one group",
}
BURSTS = {
    "burst/join": "A tick of `royale` in which a player joins",
    "burst/drop": "100 players leave the aircraft in one tick",
    "burst/load/royale": "Loading `royale`",
    "burst/load/continent": "Loading `continent`",
    "client/rebuild/match": "Rebuilding `match` through the client and a server",
}


class NotRun(Exception):
    """A figure needs a benchmark that the run left out."""


class Results:
    """One run of ambit-bench. Of a repeated benchmark, the median counts."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.context: dict[str, Any] = saved["context"]
        self._runs: dict[str, dict[str, Any]] = {}
        for run in saved["benchmarks"]:
            name = re.sub(r"/(iterations:\d+|manual_time|real_time)", "", run["run_name"])
            if run.get("error_occurred"):
                raise ValueError(f"{name} failed: {run['error_message']}")
            if run.get("aggregate_name", "median") == "median":
                self._runs[name] = run

    def get(self, name: str, counter: str = "mean") -> float:
        """A counter, or the mean time in milliseconds."""
        if name not in self._runs:
            raise NotRun(name)
        run = self._runs[name]
        if counter == "mean":
            return float(run["real_time"] * MILLISECONDS[run["time_unit"]])
        return float(run[counter])

    def ratio(self, name: str, to: str, counter: str = "mean") -> float:
        return self.get(name, counter) / self.get(to, counter)

    def baseline(self, scene: str) -> float:
        return min(self.get(f"tick/{scene}/rtree"), self.get(f"tick/{scene}/coverage_grid"))

    def speed_up(self, scene: str, engine: str) -> float:
        return self.baseline(scene) / self.get(benchmark_of(scene, engine))


@dataclass
class Target:
    what: str
    measure: Callable[[], float]
    relation: str
    bound: float
    unit: str = "×"

    def row(self) -> list[str]:
        value = self.measure()
        met = value >= self.bound if self.relation == "≥" else value <= self.bound
        return [self.what, number(value) + self.unit, f"{self.relation} {self.bound:g}{self.unit}",
                "met" if met else "**missed**"]


def benchmark_of(scene: str, engine: str) -> str:
    return f"server/{scene}" if engine == "server" else f"tick/{scene}/{engine}"


def number(value: float) -> str:
    """Three significant digits, and never an exponent."""
    decimals = 0 if value == 0 else max(0, 2 - math.floor(math.log10(abs(value))))
    return f"{value:,.{decimals}f}"


def speed_targets(r: Results) -> Iterator[Target]:
    for scene, bound in ENGINE_TARGETS.items():
        yield Target(f"Speed-up in process: `{scene}`", partial(r.speed_up, scene, "grid"),
                     "≥", bound)
    yield Target("Speed-up in process: the lesser of `royale` and `crowd`",
                 lambda: min(r.speed_up(s, "grid") for s in ("royale", "crowd")), "≥", 5)
    for scene, bound in SERVER_TARGETS.items():
        yield Target(f"Speed-up of the whole server: `{scene}`",
                     partial(r.speed_up, scene, "server"), "≥", bound)
    yield Target("Speed-up of two threads over one: `continent`",
                 partial(r.ratio, "tick/continent/grid", "two_threads/continent"), "≥", 1.6)


def cost_targets(r: Results) -> Iterator[Target]:
    def cost(what: str, name: str, to: str, bound: float, counter: str = "mean") -> Target:
        return Target(what, partial(r.ratio, name, to, counter), "≤", bound)

    def spike(name: str) -> float:
        return r.get(name, "p99") / r.get(name, "p50")

    yield cost("Every rule: `match` against `royale`", "tick/match/grid", "tick/royale/grid", 2)
    for scene in ("royale", "crowd"):
        yield cost(f"Margin and linger against neither: `{scene}`",
                   f"hysteresis/{scene}", f"tick/{scene}/grid", 1.5)
    yield cost("Fifty layers on one spot against far apart",
               "instances/layers", "instances/apart", 1.5)
    yield Target("Quadtree against grid, worst scene",
                 lambda: max(r.ratio(f"tick/{s}/quadtree", f"tick/{s}/grid") for s in SCENES),
                 "≤", 2)
    yield Target("Metres against centimetres, worst case †",
                 lambda: max(r.ratio(f"metres/{s}/{i}", f"tick/{s}/{i}")
                             for s in ("royale", "uniform") for i in ("grid", "quadtree")),
                 "≤", 1.5)
    for scene in STEADY_SCENES:
        yield Target(f"p99 against the median: `{scene}`", partial(spike, f"tick/{scene}/grid"),
                     "≤", 3)
    yield cost("Ten times the still entities out of range", "idle/10x", "idle/1x", 1.2)
    yield cost("Ten times the still entities out of range, with a schedule",
               "idle_scheduled/10x", "idle_scheduled/1x", 1.2)
    yield cost("Ten times the whole scene", "whole/10x", "whole/1x", 13)
    yield cost("Median empty tick: `continent` against `royale` †",
               "empty/continent", "empty/royale", 1.5, "p50")
    for shape, what in AWKWARD_WORLDS.items():
        yield cost(f"100,000 {what} against 10,000 †",
                   f"awkward/{shape}/100000", f"awkward/{shape}/10000", 20)


def memory_targets(r: Results) -> Iterator[Target]:
    server = partial(r.get, "server/continent")
    churn = partial(r.get, "churn/match")
    yield Target("Steady ticks that allocate, worst scene",
                 lambda: 100 * max(r.get(f"tick/{s}/grid", "allocating") for s in STEADY_SCENES),
                 "≤", 0, "%")
    yield Target("The server's peak memory: `continent`", partial(server, "peak_mib"),
                 "≤", 640, " MiB")
    yield Target("Memory kept after deleting `continent` †",
                 lambda: 100 * (server("deleted_mib") - server("idle_mib"))
                 / (server("peak_mib") - server("idle_mib")), "≤", 10, "%")
    yield Target("Memory at tick 100,000 of `match` against tick 10,000 †",
                 lambda: churn("late_mib") / churn("early_mib"), "≤", 1.1)


def service_targets(r: Results) -> Iterator[Target]:
    yield Target("Median round trip of `match` against a handler that does nothing",
                 lambda: r.get("wire/match", "p50") / r.get("wire/match", "idle_p50"), "≤", 2)
    yield Target("The game thread on `match` against the faster baseline on `royale`",
                 lambda: r.get("client/game_thread/match") / r.baseline("royale"), "≤", 0.2)
    yield Target("A rebuild against the first load: `match`",
                 partial(r.get, "client/rebuild/match", "rebuild_ratio"), "≤", 1.5)
    for name, scene in (("match", "`match`"), ("match_scheduled", "`match` with a schedule")):
        for what, counter in (("An open inspector", "inspected"), ("A recording", "recorded")):
            yield Target(f"{what} against none: median tick of {scene}",
                         partial(r.get, f"observers/{name}", f"{counter}_ratio"), "≤", 1.1)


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
    for targets in (speed_targets, cost_targets, memory_targets, service_targets):
        for target in targets(r):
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


def chart(r: Results) -> str:
    """Bars of speed-up by scene, as SVG. Empty if the run has no speed-up."""
    series: dict[str, tuple[str, str, dict[str, int]]] = {  # Label, colour and targets.
        "grid": ("Grid", "#0b5cad", ENGINE_TARGETS),
        "quadtree": ("Quadtree", "#7db8e8", {}),
        "server": ("Whole server, with gRPC", "#e69f00", SERVER_TARGETS),
    }
    scenes: dict[str, dict[str, float]] = {}
    for scene in ENGINE_TARGETS:
        for engine in series:
            with suppress(NotRun):
                speed_up = r.speed_up(scene, engine)
                scenes.setdefault(scene, {})[engine] = speed_up
    if not scenes:
        return ""

    width, left, right, top, bar = 720, 96, 56, 76, 18
    most = max(max(ENGINE_TARGETS[scene], *bars.values()) for scene, bars in scenes.items())
    scale = (width - left - right) / most
    bottom = top + bar * sum(len(bars) + 1 for bars in scenes.values())

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{words}</text>'

    def box(x: float, y: float, w: float, h: float, colour: str) -> str:
        return f'<rect x="{x:.1f}" y="{y:.1f}" width="{w:.1f}" height="{h:.1f}" fill="{colour}"/>'

    title = "Speed-up over the faster baseline, on one thread"
    parts = [f"<title>{title}</title>", box(0, 0, width, bottom + 32, "#fff"),
             text(left, 28, title, 'font-size="16" font-weight="bold"')]
    for x, (label, colour, _) in zip((left, left + 70, left + 170), series.values()):
        parts += [box(x, 45, 12, 12, colour), text(x + 17, 56, label)]
    parts += [box(left + 375, 42, 2, bar, "#222"), text(left + 383, 56, "Target")]
    step = 5 * math.ceil(most / 40)
    for mark in range(0, int(most) + 1, step):
        parts += [box(left + mark * scale, top, 1, bottom - top, "#e3e3e3"),
                  text(left + mark * scale, bottom + 16, f"{mark}×", 'text-anchor="middle"')]

    y = top + bar / 2
    for scene, bars in scenes.items():
        parts.append(text(left - 10, y + bar * len(bars) / 2 + 4, scene, 'text-anchor="end"'))
        for engine, speed_up in bars.items():
            _, colour, targets = series[engine]
            end = left + speed_up * scale
            parts.append(box(left, y + 1, end - left, bar - 2, colour))
            if scene in targets:
                goal = left + targets[scene] * scale
                parts.append(box(goal - 1, y - 1, 2, bar + 2, "#222"))
                if end < goal < end + right:  # The label would run into the mark.
                    end = goal
            parts.append(text(end + 6, y + bar - 5, number(speed_up) + "×"))
            y += bar
        y += bar
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 32}" '
        f'viewBox="0 0 {width} {bottom + 32}" font-family="sans-serif" font-size="13" fill="#222">',
        *parts, "</svg>\n"])


def publish(sections: dict[str, str], svg: str) -> None:
    path = DOCS / "performance.md"
    page = path.read_text(encoding="utf-8")
    for name, text in sections.items():
        begin, end = f"<!-- begin {name} -->", f"<!-- end {name} -->"
        before, _, rest = page.partition(begin)
        _, found, after = rest.partition(end)
        if not found:
            raise ValueError(f"{path} lacks {begin} or {end}")
        page = f"{before}{begin}\n\n{text}\n\n{end}{after}"
    (DOCS / "images" / "performance.svg").write_text(svg, encoding="utf-8")
    path.write_text(page, encoding="utf-8")


def report(arguments: argparse.Namespace) -> None:
    results = Results(json.loads(arguments.bench.read_bytes()) if arguments.bench
                      else {"context": {}, "benchmarks": []})
    lines = arguments.worlds.read_bytes().splitlines() if arguments.worlds else []
    targets, left_out = targets_table(results, [json.loads(line) for line in lines if line])
    machine = results.context.get("machine", "").replace(";", ", ")
    sections = {
        "hardware": f"Hardware: {machine}." if machine else "",
        "targets": targets,
        "times": "\n\n".join(filter(None, (ticks_table(results), others_table(results)))),
    }
    print("\n\n".join(filter(None, sections.values())))

    svg = chart(results)
    if svg and arguments.chart:
        arguments.chart.write_text(svg, encoding="utf-8")
        print(f"The chart is {arguments.chart}", file=sys.stderr)
    if arguments.publish:
        if not svg or not machine:
            raise ValueError("--publish needs a whole run of scripts/bench.sh")
        if left_out:
            print(f"Publishing without {', '.join(sorted(set(left_out)))}", file=sys.stderr)
        sections["chart"] = "![Speed-up over the faster baseline, by scene](images/performance.svg)"
        publish(sections, svg)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bench", type=Path, nargs="?", help="the JSON output of ambit-bench")
    parser.add_argument("--worlds", type=Path, help="the trials of the search, as JSON lines")
    parser.add_argument("--chart", type=Path, help="where to write the SVG")
    parser.add_argument("--publish", action="store_true",
                        help="rewrite docs/performance.md and its chart")
    arguments = parser.parse_args()
    if not arguments.bench and not arguments.worlds:
        parser.error("give the output of ambit-bench, --worlds, or both")
    try:
        report(arguments)
    except json.JSONDecodeError as error:
        sys.exit(f"bench_report.py: an input is not JSON, or is cut short: {error}")
    except (KeyError, TypeError) as error:
        sys.exit(f"bench_report.py: an input is not what scripts/bench.sh saves: {error!r}")
    except (OSError, ValueError) as error:
        sys.exit(f"bench_report.py: {error}")


if __name__ == "__main__":
    main()
