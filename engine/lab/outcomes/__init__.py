"""What an experiment can measure. A new measure is one `@measure` function in one of these modules."""

from engine.lab.outcomes import facts, minds, people, talk  # noqa: F401 (importing them registers the measures)
from engine.lab.outcomes.run import MEASURES, Run, measure

__all__ = ["MEASURES", "Run", "measure"]
