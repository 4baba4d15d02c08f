"""Renders a comparison, or an experiment's findings, as one HTML file with inline SVG charts and no script."""

from collections.abc import Sequence
from math import ceil, floor, log10

from jinja2 import Environment, PackageLoader

from engine.lab.comparison import Comparison, Series, as_text
from engine.lab.design import Design
from engine.lab.findings import Findings, interval, number, spread

WIDTH, HEIGHT, AXIS_STEPS = 400, 130, 4
_TEMPLATES = Environment(loader=PackageLoader("engine.lab"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
_TEMPLATES.globals.update(as_text=as_text, interval=interval, number=number, spread=spread, w=WIDTH, h=HEIGHT)


def comparison_page(comparison: Comparison) -> str:
    charts = [_line_chart(series, comparison) for series in comparison.series]
    return _TEMPLATES.get_template("comparison.html.j2").render(c=comparison, charts=charts)


def findings_page(design: Design, findings: Findings, source: str) -> str:
    """`source` is the text of the experiment's file."""
    sections = [_section(findings, measure) for measure in findings.measures if measure != "model_share"]
    template = _TEMPLATES.get_template("findings.html.j2")
    return template.render(design=design, findings=findings, sections=sections, source=source)


def _line_chart(series: Series, comparison: Comparison) -> dict[str, object]:
    low, high = min(*series.a, *series.b), max(*series.a, *series.b)

    def across(tick: int) -> float:
        return round(WIDTH * tick / max(1, comparison.tick), 1)

    def line(values: list[float]) -> str:
        heights = (round(HEIGHT * (high - value) / (high - low or 1), 1) for value in values)
        return " ".join(f"{across(tick)},{y}" for tick, y in zip(series.ticks, heights, strict=True))

    parted = across(comparison.divergence.tick) if comparison.divergence else None
    return {"title": series.title, "low": low, "high": high, "a": line(series.a), "b": line(series.b), "parted": parted}


class Axis:
    """An axis whose marks are round numbers that span all the values. Positions are percentages of a chart's width."""

    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(values, default=0), max(values, default=0)
        low, high = (low - 1, high + 1) if low == high else (low, high)
        rough = (high - low) / AXIS_STEPS
        power = 10.0 ** floor(log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        self.marks = [step * count for count in range(floor(low / step), ceil(high / step) + 1)]

    def at(self, value: float) -> str:
        return f"{6 + 88 * (value - self.marks[0]) / (self.marks[-1] - self.marks[0]):.2f}%"


def _section(findings: Findings, measure: str) -> dict[str, object]:
    means = {one.condition: one for one in findings if one.measure == measure}
    rows = [(sample.condition, means.get(sample.condition), sample.of(measure)) for sample in findings.samples]
    levels = [value for _, _, runs in rows for value in runs.values()]
    levels += [one.mean + side * (one.margin or 0) for one in means.values() for side in (-1, 1)]
    differences = [one for one in findings.differences if one.measure == measure]
    gaps = [end for one in differences for end in (one.low, one.difference, one.high) if end is not None]
    return {
        "measure": measure,
        "rows": rows,
        "axis": Axis(levels),
        "differences": differences,
        "gap_axis": Axis([0, *gaps]),
    }
