"""A campaign's totals over time, as small SVG plots."""

import math
from collections.abc import Sequence
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 52, 358, 10, 166  # within the viewBox of campaign.html
MAX_POINTS = 400


class Plot(NamedTuple):
    title: str
    description: str
    curve: str  # an SVG path
    levels: list[tuple[float, str]]
    times: list[tuple[float, str]]


def plot(title: str, points: Sequence[tuple[float, int]], stepped: bool = False) -> Plot:
    """`points` are (seconds, total), in order of time."""
    points = [(0.0, 0), *points[:: len(points) // MAX_POINTS + 1], *points[-1:]]
    seconds = max(points[-1][0], 1.0)
    unit, unit_seconds = (
        ("h", 3600) if seconds > 18000 else ("min", 60) if seconds > 300 else ("s", 1)
    )
    highest = max(1, *(total for _, total in points))
    rise, run = _tick(highest), _tick(seconds / unit_seconds)
    ceiling = math.ceil(highest / rise) * rise

    def x(time: float) -> float:
        return round(LEFT + time / seconds * (RIGHT - LEFT), 1)

    def y(total: float) -> float:
        return round(BOTTOM - total / ceiling * (BOTTOM - TOP), 1)

    levels = [
        (y(level), f"{level // 1000:,}k" if rise >= 10_000 and level else f"{level:,}")
        for level in range(0, ceiling + 1, rise)
    ]
    ticks = range(0, int(seconds / unit_seconds) + 1, run)
    times = [(x(time * unit_seconds), f"{time} {unit}") for time in ticks]
    step = "H{}V{}" if stepped else "L{} {}"
    curve = f"M{LEFT} {y(0)}" + "".join(step.format(x(time), y(total)) for time, total in points)
    description = f"{title}: {points[-1][1]:,} after {points[-1][0]:,.0f} s"
    return Plot(title, description, curve, levels, times)


def _tick(span: float) -> int:
    """The smallest round step that covers the span in five."""
    power = int(10 ** max(0, math.floor(math.log10(span / 5))))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * 5 >= span)
