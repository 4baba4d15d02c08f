"""An experiment's report as one HTML file, with its charts as inline SVG and no script."""

from collections.abc import Sequence
from importlib.resources import files
from math import ceil, floor, log10

from jinja2 import Template

from engine.lab.design import Design
from engine.lab.findings import Findings, interval, number, spread

STEPS = 4


class Axis:
    """Round numbers that take in all the values. Positions are percentages of a chart's width."""

    def __init__(self, values: Sequence[float]) -> None:
        low, high = min(values, default=0), max(values, default=0)
        low, high = (low - 1, high + 1) if low == high else (low, high)
        rough = (high - low) / STEPS
        power = 10.0 ** floor(log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        self.marks = [step * count for count in range(floor(low / step), ceil(high / step) + 1)]

    def at(self, value: float) -> str:
        return f"{6 + 88 * (value - self.marks[0]) / (self.marks[-1] - self.marks[0]):.2f}%"


def page(design: Design, findings: Findings, source: str) -> str:
    """`source` is the text of the experiment's file."""
    template = files(__package__).joinpath("findings.html.j2").read_text(encoding="utf-8")
    text: str = Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        design=design,
        findings=findings,
        sections=[_section(findings, measure) for measure in findings.measures if measure != "model_share"],
        source=source,
        number=number,
        spread=spread,
        interval=interval,
    )
    return text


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
