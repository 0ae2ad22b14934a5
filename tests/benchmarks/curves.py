"""Learning curves as one SVG: a panel per case, a colour per trainer, a line per seed."""

COLUMNS, PANEL_WIDTH, PANEL_HEIGHT, MARGIN, LEGEND_HEIGHT = 5, 150, 110, 48, 30
COLORS = ("#0b7a75", "#d1495b", "#d99a00")


def draw_curves(cases):
    """`cases` maps a case to its trainers, and a trainer to lists of (seconds, steps, success rate)."""
    trainers = list(dict.fromkeys(trainer for case in cases.values() for trainer in case))
    colors = dict(zip(trainers, COLORS, strict=False))
    width = COLUMNS * (PANEL_WIDTH + MARGIN) + MARGIN // 2
    height = LEGEND_HEIGHT + -(-len(cases) // COLUMNS) * (PANEL_HEIGHT + MARGIN + 10)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        _text(MARGIN, 20, "Success rate against seconds of training:"),
        *(_text(310 + 190 * i, 20, f"— {name}", color) for i, (name, color) in enumerate(colors.items())),
    ]
    for index, (name, case) in enumerate(cases.items()):
        row, column = divmod(index, COLUMNS)
        left, top = (
            MARGIN + column * (PANEL_WIDTH + MARGIN),
            LEGEND_HEIGHT + 28 + row * (PANEL_HEIGHT + MARGIN + 10),
        )
        parts += [f'<g transform="translate({left} {top})">', *_panel(name, case, colors), "</g>"]
    return "\n".join([*parts, "</svg>", ""])


def _panel(name, case, colors):
    longest = max(curve[-1][0] for curves in case.values() for curve in curves)
    yield f'<rect width="{PANEL_WIDTH}" height="{PANEL_HEIGHT}" fill="none" stroke="#bbb"/>'
    yield _text(0, -8, name)
    yield _text(-5, 8, "100%", anchor="end")
    yield _text(-5, PANEL_HEIGHT + 4, "0", anchor="end")
    yield _text(PANEL_WIDTH, PANEL_HEIGHT + 16, f"{longest:.3g} s", anchor="end")
    for trainer, curves in case.items():
        for curve in curves:
            points = " ".join(
                f"{seconds / longest * PANEL_WIDTH:.1f},{(1 - success) * PANEL_HEIGHT:.1f}"
                for seconds, _, success in curve
            )
            yield f'<polyline points="{points}" fill="none" stroke="{colors[trainer]}" opacity="0.75"/>'


def _text(x, y, words, color="#222", anchor="start"):
    return f'<text x="{x}" y="{y}" fill="{color}" text-anchor="{anchor}">{words}</text>'
