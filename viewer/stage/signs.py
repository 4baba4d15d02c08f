"""The names that places have been given by new owners. The atlas draws them all, since any past tick may be shown."""

from engine.store.history.archive import Archive

_PUT_UP = """
    SELECT DISTINCT json_extract(json, '$.at'), json_extract(json, '$.sign') AS sign FROM events
    WHERE type = 'life_changed' AND sign != ''
"""


def signs_put_up(archive: Archive) -> dict[str, set[str]]:
    signs: dict[str, set[str]] = {}
    for place, sign in archive.rows(_PUT_UP):
        signs.setdefault(place, set()).add(sign)
    return signs
