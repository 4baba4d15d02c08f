"""The model's health as the journal has it."""

from engine.llm.guards.health import RECENT, ModelHealth
from engine.store.history.archive import Archive

_LATEST_FAULTS = """
    SELECT coalesce(json_extract(json, '$.invalid'), json_extract(json, '$.cause')) FROM journal
    WHERE kind = 'reply' OR (kind = 'failure' AND json_extract(json, '$.of_the_prompt')) ORDER BY id DESC LIMIT ?
"""


def recent_health(archive: Archive) -> ModelHealth:
    return ModelHealth.of(fault for (fault,) in archive.rows(_LATEST_FAULTS, RECENT))
