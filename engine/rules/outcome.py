"""What came of a turn."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    """Whether a choice was `applied`. If not, `note` says why, in the words that `why` shows."""

    applied: bool
    note: str = ""
    why: str = ""
    """For one that was thwarted, the reason as its resident would give it."""

    @classmethod
    def dropped(cls, why: str) -> "Outcome":
        """Nothing happened, and the resident is none the wiser."""
        return cls(False, f"dropped: {why}")

    @classmethod
    def thwarted(cls, why: str) -> "Outcome":
        """The resident tried, and found that it could not be done."""
        return cls(False, f"thwarted: {why}", why)

    def __str__(self) -> str:
        return ", ".join(filter(None, ["applied" if self.applied else "", self.note]))


APPLIED = Outcome(True)
