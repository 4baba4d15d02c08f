"""A comparison as one HTML file, with its charts as inline SVG and no script."""

from importlib.resources import files

from jinja2 import Template

from engine.lab.comparison import Comparison, Series, as_text

WIDTH, HEIGHT = 400, 130


def page(comparison: Comparison) -> str:
    source = files(__package__).joinpath("comparison.html.j2").read_text(encoding="utf-8")
    charts = [_chart(series, comparison) for series in comparison.series]
    text: str = Template(source, autoescape=True).render(
        c=comparison, charts=charts, as_text=as_text, w=WIDTH, h=HEIGHT
    )
    return text


def _chart(series: Series, comparison: Comparison) -> dict[str, object]:
    low, high = min(*series.a, *series.b), max(*series.a, *series.b)

    def across(tick: int) -> float:
        return round(WIDTH * tick / max(1, comparison.tick), 1)

    def line(values: list[float]) -> str:
        heights = (round(HEIGHT * (high - value) / (high - low or 1), 1) for value in values)
        return " ".join(f"{across(tick)},{y}" for tick, y in zip(series.ticks, heights, strict=True))

    parted = across(comparison.divergence.tick) if comparison.divergence else None
    return {"title": series.title, "low": low, "high": high, "a": line(series.a), "b": line(series.b), "parted": parted}
