"""Draws snowmint's speed over each peer's as bars on a logarithmic scale."""

import math
from html import escape

from race import times

WIDTH, LEFT, RIGHT, TOP, LINE = 900, 470, 880, 88, 21
# The picture has its own background, so it is readable even where the page's theme is not the system's.
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 } .quiet { fill: #59636e }
.title { font-size: 16px; font-weight: 600 }
.page { fill: #fff } .grid { stroke: #d8dee4 } .even { stroke: #59636e } .target { stroke: #1f2328; stroke-width: 2 }
.faster { fill: #54aeff } .slower { fill: #e8833a }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .quiet { fill: #9198a1 } .page { fill: #0d1117 } .grid { stroke: #30363d }
  .even { stroke: #9198a1 } .target { stroke: #e6edf3 } .faster { fill: #1f6feb }
}
"""
TICKS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]


def text(x, y, words, style="", anchor="start"):
    return f'<text x="{x:.0f}" y="{y}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def upright(x, top, bottom, style):
    return f'<line x1="{x:.1f}" x2="{x:.1f}" y1="{top}" y2="{bottom}" class="{style}"/>'


def box(left, right, top, style):
    return f'<rect x="{left:.1f}" y="{top}" width="{right - left:.1f}" height="12" class="{style}"/>'


def legend():
    return [
        text(16, 28, "snowmint's speed over each peer's", "title"),
        box(16, 34, 42, "faster"),
        text(40, 53, "snowmint is faster", "quiet"),
        box(180, 198, 42, "slower"),
        text(204, 53, "the peer is faster", "quiet"),
        upright(340, 40, 56, "target"),
        text(348, 53, "target", "quiet"),
    ]


def bar(figure, y, x_of):
    left, right = sorted([x_of(1), x_of(figure.ratio)])
    target = x_of(figure.target)
    # A target mark that would cross the label pushes it along.
    label = (target if right < target < right + 48 else right) + 6
    return [
        text(16, y + 13, figure.workload),
        text(LEFT - 10, y + 13, figure.peer, "quiet", "end"),
        box(left, right, y + 2, "faster" if figure.ratio >= 1 else "slower"),
        upright(target, y, y + 16, "target"),
        text(label, y + 13, times(figure.ratio)),
    ]


def draw(figures):
    """The SVG for figures that have targets."""
    values = [value for figure in figures for value in (figure.ratio, figure.target)]
    low, high = min([1, *values]) / 1.15, max([1, *values]) * 2.5

    def x_of(ratio):
        return LEFT + (RIGHT - LEFT) * math.log(ratio / low) / math.log(high / low)

    bars, y = [], TOP
    for figure in figures:
        bars += bar(figure, y, x_of)
        y += LINE
    grid = []
    for tick in TICKS:
        if low <= tick <= high:
            grid.append(upright(x_of(tick), TOP - 6, y, "even" if tick == 1 else "grid"))
            grid += [text(x_of(tick), level, f"{tick}x", "quiet", "middle") for level in (TOP - 12, y + 16)]
    height = y + 30
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}">',
        f"<style>{STYLE}</style>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" class="page"/>',
        *legend(),
        *grid,
        *bars,
        "</svg>\n",
    ]
    return "\n".join(parts)
