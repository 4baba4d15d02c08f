"""A soul's text, from its front matter's keys and its prose. It is only ever written to a copy of a town."""

import json
from collections.abc import Iterable
from typing import Any

import yaml


class _AsText(yaml.SafeDumper):
    """Every value is read back as text, so none needs quotes to stay so."""

    yaml_implicit_resolvers: dict[Any, Any] = {}


def soul_text(pairs: Iterable[tuple[str, Any]], prose: str) -> str:
    blocks = []
    for key, value in pairs:
        text = yaml.load(json.dumps(value, default=str, ensure_ascii=False), yaml.BaseLoader)
        # Traits and looks go on one line, as people write them.
        inline = None if isinstance(text, dict) else False
        blocks.append(
            yaml.dump(
                {key: text}, None, _AsText, allow_unicode=True, sort_keys=False, default_flow_style=inline, width=1000
            )
        )
    return f"---\n{''.join(blocks)}---\n{prose.strip()}\n"
