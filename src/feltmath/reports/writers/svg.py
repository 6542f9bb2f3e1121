"""Draws a chart, for the page and the PDF alike."""

import io
import warnings
from functools import lru_cache

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter, StrMethodFormatter

from feltmath.reports.document import Chart

FELT, RED, GREY = "#17603f", "#a8402f", "#c9cec9"
STYLE = {
    "svg.hashsalt": "feltmath",  # else the ids in the file are random
    "text.parse_math": False,
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#666666",
    "axes.axisbelow": True,
    "grid.color": GREY,
    "grid.linewidth": 0.4,
    "legend.frameon": False,
}


@lru_cache(maxsize=256)
def draw(chart: Chart) -> str:
    # "default" keeps a user's own Matplotlib settings out of the sheet.
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        figure = _bars(chart) if chart.kind == "bars" else _lines(chart)
        output = io.StringIO()
        figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None})
    return output.getvalue()


def _bars(chart: Chart) -> Figure:
    height = 0.55 + 0.18 * len(chart.x)
    figure = Figure(figsize=(6.5, height))
    left = min(0.55, 0.03 + 0.0098 * max(len(str(label)) for label in chart.x))
    axes = figure.add_axes((left, 0.45 / height, 0.97 - left, 1 - 0.5 / height))
    values = chart.series[0].values
    bars = axes.barh(range(len(values)), values, 0.65, color=[FELT if value >= 0 else RED for value in values])
    axes.bar_label(bars, [f"{value:.2%}" for value in values], padding=3, fontsize=7)
    axes.set_yticks(range(len(values)), [str(label) for label in chart.x])
    axes.invert_yaxis()
    axes.margins(x=0.2, y=0.02)
    axes.use_sticky_edges = False
    axes.axvline(0, color="#666666", linewidth=0.6)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(chart.y_label)
    return figure


def _lines(chart: Chart) -> Figure:
    figure = Figure(figsize=(6.5, 2.1))
    axes = figure.add_axes((0.11, 0.21, 0.84, 0.76))
    for series, colour in zip(chart.series, (FELT, RED), strict=False):
        axes.plot(chart.x, series.values, color=colour, linewidth=1.3, label=series.label)
    if chart.kind == "log lines":
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.grid(True)
    axes.legend(loc="upper right" if chart.kind == "log lines" else "lower right")
    return figure
