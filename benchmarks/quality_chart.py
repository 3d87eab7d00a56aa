"""Draws the quality benchmark's results as one SVG picture, with a panel for each series."""

from typing import NamedTuple

LEFT, TOP, WIDTH, HEIGHT, GAP = 48, 56, 216, 120, 28
EXACT, WRONG, INK, FAINT = "#1a7f4b", "#c9372c", "#24292f", "#6e7781"


class Point(NamedTuple):
    label: str
    exact: float
    wrong: float


class Panel(NamedTuple):
    title: str
    points: list[Point]


def chart(panels):
    width, height = LEFT + len(panels) * (WIDTH + GAP) - 8, TOP + HEIGHT + 64
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="system-ui, sans-serif" font-size="12" text-anchor="middle">',
        "<title>Hands that are exact or falsely verified, as a recording gets worse</title>",
        f'<rect width="{width}" height="{height}" rx="8" fill="#fff"/>',
        *(_text(LEFT - 22, _y(share) + 4, f"{share:.0%}", FAINT) for share in (0, 0.5, 1)),
        _text(width / 2 - 70, height - 14, "● exact hands", EXACT),
        _text(width / 2 + 70, height - 14, "● falsely verified", WRONG),
    ]
    for index, panel in enumerate(panels):
        parts += _panel(panel, LEFT + index * (WIDTH + GAP))
    return "\n".join([*parts, "</svg>\n"])


def _panel(panel, left):
    yield _text(left + WIDTH / 2, 24, f'<tspan font-weight="600">{panel.title}</tspan>', INK)
    for share in (0, 0.5, 1):
        yield f'<path d="M{left} {_y(share)}h{WIDTH}" stroke="#e1e4e8"/>'
    labels, exact, wrong = zip(*panel.points, strict=True)
    xs = [round(left + (n + 0.5) * WIDTH / len(labels)) for n in range(len(labels))]
    for colour, shares in ((EXACT, exact), (WRONG, wrong)):
        spots = [(x, _y(share)) for x, share in zip(xs, shares, strict=True)]
        line = " ".join(f"{x},{y}" for x, y in spots)
        yield f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>'
        yield from (f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>' for x, y in spots)
    for x, label, share in zip(xs, labels, exact, strict=True):
        yield _text(x + 6 * (share < 1), _y(share) - 10, f"{share * 100:.0f}", EXACT)
        yield _text(x, TOP + HEIGHT + 22, label, INK)


def _y(share):
    return round(TOP + HEIGHT * (1 - share))


def _text(x, y, content, colour):
    return f'<text x="{x:g}" y="{y:g}" fill="{colour}">{content}</text>'
