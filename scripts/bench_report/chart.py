"""The chart of docs/performance.md."""

import math
from contextlib import suppress

from results import NotRun, Results, number
from targets import ENGINE_TARGETS, SERVER_TARGETS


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
