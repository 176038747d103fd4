"""The four chart shapes as Plotly figures.

Rows sit on a numeric axis with their labels as tick text. So "01" stays "01", equal labels stay apart,
and a click reports its row in `customdata`.
"""

import html
import math
import textwrap
from collections.abc import Sequence
from typing import Any

from plotly import graph_objects as go

from reliability.export.axes import clear_corner, counts_along, curve_spans, intervals_span, ticks
from reliability.notices.wording import shorten
from reliability.presentation import palette
from reliability.presentation.blocks import Chart, Curve, Distribution, Intervals, Line, Matrix, Reference
from reliability.presentation.formats import with_interval

Part = dict[str, Any]
GRID = "rgba(128,128,128,0.18)"
SMALL_HEIGHT, TITLE_HEIGHT = 130, 36


def figure(chart: Chart, *, small: bool = False) -> go.Figure:
    """A chart as a Plotly figure. `small` is for a card: no legend, row labels or axis titles."""
    if isinstance(chart, Intervals):
        traces, layout = _intervals(chart, small)
    elif isinstance(chart, Matrix):
        traces, layout = _matrix(chart)
    elif isinstance(chart, Distribution):
        traces, layout = _distribution(chart)
    else:
        traces, layout = _curve(chart, small)
    named = sum(trace.get("showlegend", True) for trace in traces)
    layout = {
        "margin": {"l": 4, "r": 12, "t": 22, "b": 4},
        "showlegend": named > 1 and not small,
        "legend": {
            "orientation": "h",
            "x": 0,
            "xref": "container",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
        },
        "dragmode": False,
        "hovermode": "closest",
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
    } | layout
    if layout["showlegend"]:
        # Room for the legend above the labels of the reference lines.
        layout["height"] += 30
        layout["margin"]["t"] += 30
    if small:
        layout |= {"height": SMALL_HEIGHT, "margin": {"l": 2, "r": 6, "t": 16, "b": 2}}
    return go.Figure(traces, layout, _validate=False)


def standing_alone(chart: Chart) -> go.Figure:
    """A chart's figure with the title and the background that a page would give it."""
    drawn = go.Figure(figure(chart))
    top = drawn.layout.margin.t + TITLE_HEIGHT
    return drawn.update_layout(
        title={"text": literal(chart.title, 120), "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 10, "l": 6}},
        height=drawn.layout.height + TITLE_HEIGHT,
        margin_t=top,
        legend_y=1 - TITLE_HEIGHT / (drawn.layout.height + TITLE_HEIGHT),
        paper_bgcolor=None,
        template="plotly_white",
    )


def literal(text: str, longest: int = 60) -> str:
    return html.escape(shorten(text, longest), quote=False)


def _wrapped(text: str, width: int = 30) -> str:
    return "<br>".join(
        html.escape(line, quote=False) for line in textwrap.wrap(shorten(text, 2 * width - 4), width)
    )


def _axis(title: str = "", **more: Any) -> Part:
    return {
        "title": {"text": literal(title), "standoff": 12},
        "automargin": True,
        "fixedrange": True,
        "zeroline": False,
        "gridcolor": GRID,
    } | more


def _row_axis(labels: Sequence[str], title: str = "", *, downward: bool = True, width: int = 30) -> Part:
    ends = [len(labels) - 0.5, -0.5]
    marks = {"tickvals": list(range(len(labels))), "ticktext": [_wrapped(label, width) for label in labels]}
    return _axis(title, showgrid=False, range=ends if downward else ends[::-1], **marks)


def _references(
    lines: Sequence[Reference], axis: str, *, labelled: bool = True
) -> tuple[list[Part], list[Part]]:
    other = "y" if axis == "x" else "x"
    stroke = {"color": palette.NEUTRAL, "width": 1, "dash": "dot"}
    shapes = [
        {
            "type": "line",
            f"{axis}0": each.at,
            f"{axis}1": each.at,
            f"{other}ref": "paper",
            f"{other}0": 0,
            f"{other}1": 1,
            "line": stroke,
            "layer": "below",
        }
        for each in lines
    ]
    labels = []
    for each in lines if labelled else ():
        side = {"on": "center", "below": "right", "above": "left"}[each.side]
        place = {"xanchor": side, "y": 1} if axis == "x" else {}
        labels.append(
            {
                axis: each.at,
                f"{other}ref": "paper",
                "text": literal(each.label),
                "showarrow": False,
                "yanchor": "bottom",
                "font": {"size": 11, "color": palette.NEUTRAL},
            }
            | place
        )
    return shapes, labels


def _intervals(chart: Intervals, small: bool) -> tuple[list[Part], Part]:
    traces, count = [], len(chart.series)
    crowded = small and len(chart.rows) > 8
    for nth, series in enumerate(chart.series):
        rows = [row for row, point in enumerate(series.points) if point.value is not None]
        groups = [([row], series.styles[row]) for row in rows] if series.styles else [(rows, series.style)]
        for own, style in groups:
            points = [series.points[row] for row in own]
            colour = palette.colour(style)
            bars = {
                "array": [(p.high if p.high is not None else p.number) - p.number for p in points],
                "arrayminus": [p.number - (p.low if p.low is not None else p.number) for p in points],
            }
            traces.append(
                {
                    "type": "scatter",
                    "mode": "markers",
                    "name": literal(series.name, 30),
                    "showlegend": not series.styles,
                    "x": [point.value for point in points],
                    "y": [row + 0.7 * (nth - (count - 1) / 2) / count for row in own],
                    "customdata": [[row, nth] for row in own],
                    "marker": {
                        "color": colour,
                        "symbol": palette.marker(style),
                        "size": 5 if crowded else 7 if small else 9,
                    },
                    "unselected": {"marker": {"opacity": 1}},
                    "error_x": {"color": colour, "thickness": 1.5, "width": 0} | bars,
                    "hovertext": [
                        f"{literal(chart.rows[row])}<br>{literal(series.name)}: {with_interval(p)}"
                        for row, p in zip(own, points, strict=True)
                    ],
                    "hoverinfo": "text",
                }
            )
    shapes, labels = _references(chart.references, "x")
    return traces, {
        "height": 80 + len(chart.rows) * max(32 if len(chart.rows) <= 30 else 20, 11 * count + 10),
        "xaxis": _axis(
            "" if small else chart.axis, range=intervals_span(chart), showgrid=not small, tickangle=0
        ),
        "yaxis": _row_axis(chart.short_rows or chart.rows if small else chart.rows)
        | {"visible": not small or bool(chart.short_rows)},
        "shapes": shapes,
        "annotations": labels,
    }


def _matrix(chart: Matrix) -> tuple[list[Part], Part]:
    cells = [(row, column) for row in range(len(chart.rows)) for column in range(len(chart.columns))]
    low, high = chart.span
    many = len(chart.columns) > 12
    shading = {
        "type": "heatmap",
        "z": chart.values,
        "zmin": low,
        "zmax": high,
        "showscale": False,
        "showlegend": False,
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    shading["colorscale"] = [[nth / 2, shade] for nth, shade in enumerate(palette.SHADES)]
    inks = [
        palette.NEUTRAL
        if (v := chart.values[r][c]) is None
        else "white"
        if v > low + 0.7 * (high - low)
        else "#1A1A1A"
        for r, c in cells
    ]
    # A heatmap reports no clicks, so the numbers are points with invisible markers.
    numbers = {
        "type": "scatter",
        "mode": "markers+text",
        "showlegend": False,
        "x": [column for _, column in cells],
        "y": [row for row, _ in cells],
        "customdata": [list(cell) for cell in cells],
        "text": [literal(chart.texts[r][c]) for r, c in cells],
        "textfont": {"color": inks, "size": 10 if many else 13},
        "marker": {"size": 24 if many else 34, "symbol": "square", "color": "rgba(0,0,0,0)"},
        "unselected": {"textfont": {}},
        "hovertext": [
            f"{literal(chart.rows[r])}<br>{literal(chart.columns[c])}<br>{literal(chart.texts[r][c])}"
            for r, c in cells
        ],
        "hoverinfo": "text",
    }
    return [shading, numbers], {
        "height": 110
        + len(chart.rows) * (44 if len(chart.rows) <= 8 else 36 if max(map(len, chart.rows)) > 30 else 28),
        "xaxis": _row_axis(chart.columns, chart.column_axis, downward=False, width=16),
        "yaxis": _row_axis(chart.rows, chart.row_axis),
    }


def _distribution(chart: Distribution) -> tuple[list[Part], Part]:
    """A figure of bars: upright for bands of a number, and on their side for labels."""
    along, across = ("y", "x") if chart.row_axis else ("x", "y")
    traces = [
        {
            "type": "bar",
            "orientation": "v" if chart.row_axis else "h",
            "name": literal(series.name, 30),
            along: list(series.values),
            across: list(range(len(chart.rows))),
            "marker": {"color": palette.colour(series.style)},
            "hovertext": [
                f"{literal(row)}<br>{literal(series.name)}: {value:.1%}"
                for row, value in zip(chart.rows, series.values, strict=True)
            ],
            "hoverinfo": "text",
        }
        for series in chart.series
    ]
    return traces, {
        "height": 320 if chart.row_axis else 80 + 38 * len(chart.rows),
        f"{along}axis": _axis(chart.axis, tickformat=".0%", showgrid=True),
        f"{across}axis": _row_axis(chart.rows, chart.row_axis, downward=not chart.row_axis),
    }


def _curve(chart: Curve, small: bool) -> tuple[list[Part], Part]:
    x_span, y_span = curve_spans(chart)
    across, upright = _references(chart.references, "y"), _references(chart.x_references, "x")
    for label, reference in zip(across[1], chart.references, strict=True):
        right, below = clear_corner(chart, reference.at)
        label |= {"x": int(right), "xanchor": ("left", "right")[right], "yanchor": ("bottom", "top")[below]}
    return [trace for line in chart.lines for trace in _line(line, chart)], {
        "height": 350,
        "xaxis": _axis(
            "" if small else chart.x_axis,
            range=x_span,
            showgrid=False,
            **(
                {"ticksuffix": " raters", "showticksuffix": "last", "nticks": 4}
                if small
                else {"tickvals": ticks(x_span, whole=counts_along(chart))}
            ),
        ),
        "yaxis": _axis("" if small else chart.y_axis, range=y_span, showgrid=not small),
        "shapes": across[0] + upright[0],
        "annotations": across[1] + upright[1],
    }


def _line(line: Line, chart: Curve) -> list[Part]:
    colour, x = palette.colour(line.style), list(line.x)
    texts = [
        f"{literal(line.name)}<br>{literal(chart.x_axis)}: {a:,.4g}<br>{literal(chart.y_axis)}: {b:,.3g}"
        for a, b in zip(x, line.y, strict=True)
    ]
    marker: Part = {"color": colour, "size": 6, "opacity": 0.8}
    if line.weights:
        marker |= {
            "size": [6 + 18 * math.sqrt((n - 1) / max(*line.weights, 30)) for n in line.weights],
            "opacity": 0.55,
        }
        texts = [f"{text}<br>Items: {n:,}" for text, n in zip(texts, line.weights, strict=True)]
    trace = {
        "type": "scatter",
        "mode": "markers" if line.stroke == "points" or len(x) == 1 else "lines",
        "name": literal(line.name, 30),
        "showlegend": line.in_legend,
        "x": x,
        "y": list(line.y),
        "line": {"color": colour, "width": 2, "dash": "dash" if line.stroke == "dashed" else "solid"},
        "marker": marker,
        "hovertext": texts,
        "hoverinfo": "text",
    }
    if line.band is None:
        return [trace]
    outline = {
        "x": x + x[::-1],
        "y": [*line.band[0], *line.band[1][::-1]],
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.18,
    }
    return [{"type": "scatter", "mode": "none", "showlegend": False, "hoverinfo": "skip"} | outline, trace]
