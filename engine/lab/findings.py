"""The statistics of an experiment: a mean for each condition, and differences between runs of the same seed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

FEWEST_ALIKE = 6
"""Runs that all differ by the same amount have no spread to judge by. Six of one sign come by chance under 5% of the
time, and five do not."""
_NOISE_DIGITS = 9
# Two-sided 95% points for 1 to 10 degrees of freedom. Past that, the series below is within 0.2%.
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)
Values = Mapping[str, float | None]


@dataclass(frozen=True)
class Finding:
    condition: str
    backend: str
    measure: str
    runs: int
    mean: float
    margin: float | None
    """Half the width of the 95% interval."""


@dataclass(frozen=True)
class Difference:
    """A condition's value minus its baseline's, over the seeds on which both have a value."""

    condition: str
    baseline: str
    measure: str
    runs: int
    difference: float | None
    low: float | None
    high: float | None
    """The ends of the 95% interval."""
    verdict: str
    model_share: float
    baseline_model_share: float

    @property
    def is_clear(self) -> bool:
        return self.verdict in ("higher", "lower")


@dataclass(frozen=True)
class Sample:
    """The runs of one condition, by seed."""

    condition: str
    backend: str
    baselines: tuple[str, ...]
    runs: Mapping[int, Values]

    def of(self, measure: str) -> dict[int, float]:
        return {seed: value for seed, values in self.runs.items() if (value := values[measure]) is not None}

    @property
    def model_share(self) -> float:
        return fmean(self.of("model_share").values())


class Findings(list[Finding]):
    """A list of means. It also has the paired `differences`, the `samples` behind both, and any `notes`."""

    def __init__(self, samples: Sequence[Sample], measures: Sequence[str], notes: Sequence[str]) -> None:
        super().__init__(
            Finding(sample.condition, sample.backend, measure, len(values), *mean_and_margin(values))
            for sample in samples
            for measure in measures
            if (values := list(sample.of(measure).values()))
        )
        self.samples, self.measures = list(samples), list(measures)
        self.differences = list(_differences(samples, [name for name in measures if name != "model_share"]))
        self.notes = [*notes, *self._cautions()]

    def _cautions(self) -> Iterator[str]:
        for measure in self.measures:
            if missing := sum(len(sample.runs) - len(sample.of(measure)) for sample in self.samples):
                runs = sum(len(sample.runs) for sample in self.samples)
                yield f"{measure} has no value in {missing} of {runs} runs. Its figures are of the other runs alone."
        if len(self.differences) > 1 and any(one.is_clear for one in self.differences):
            yield (
                f"There are {len(self.differences)} comparisons. Where nothing truly differs, about one in 20 is "
                "still called higher or lower."
            )
        if not any(sample.model_share for sample in self.samples):
            yield "A model made 0% of the choices. These results are instinct's, and show what the rules do."


def mean_and_margin(values: Sequence[float]) -> tuple[float, float | None]:
    """The mean, and half the width of its 95% interval by Student's t. A single value has no margin."""
    freedom = len(values) - 1
    if not freedom:
        return values[0], None
    t = _T[freedom - 1] if freedom <= len(_T) else 1.96 + 2.372 / freedom + 2.823 / freedom**2
    return fmean(values), t * stdev(values) / sqrt(len(values))


def number(value: float, *, signed: bool = False) -> str:
    digits = 0 if abs(value) >= 1000 else 3 if 0 < abs(value) < 0.1 else 2
    return f"{value:{'+' * (signed and bool(value))},.{digits}f}"


def spread(finding: Finding) -> str:
    return number(finding.mean) + ("" if finding.margin is None else f" ± {number(finding.margin)}")


def interval(one: Difference) -> str:
    if one.low is None or one.high is None:
        return "none"
    return f"{number(one.low, signed=True)} to {number(one.high, signed=True)}"


def _differences(samples: Sequence[Sample], measures: Sequence[str]) -> Iterator[Difference]:
    by_name = {sample.condition: sample for sample in samples}
    for sample in samples:
        for baseline in map(by_name.__getitem__, sample.baselines):
            for measure in measures:
                ours, theirs = sample.of(measure), baseline.of(measure)
                gaps = [round(ours[seed] - theirs[seed], _NOISE_DIGITS) for seed in ours if seed in theirs]
                mean, margin = mean_and_margin(gaps) if gaps else (None, None)
                low, high = (None, None) if mean is None or margin is None else (mean - margin, mean + margin)
                head = sample.condition, baseline.condition, measure, len(gaps)
                yield Difference(*head, mean, low, high, _verdict(gaps), sample.model_share, baseline.model_share)


def _verdict(gaps: Sequence[float]) -> str:
    if not gaps:
        return "no seed has both values"
    if not any(gaps):
        return "no difference"
    mean, margin = mean_and_margin(gaps)
    if margin is None or (not margin and len(gaps) < FEWEST_ALIKE):
        return "too few runs to tell from chance"
    if abs(mean) <= margin:
        return "cannot be told from chance"
    return "higher" if mean > 0 else "lower"
