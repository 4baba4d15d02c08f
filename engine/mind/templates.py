"""The prompt templates in prompts/."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.text import listed

_ENVIRONMENT = Environment(
    loader=PackageLoader("engine.mind", "prompts"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters["listed"] = lambda items: listed(list(items))
_ENVIRONMENT.filters["call"] = lambda value, function: function(value)


def render(template: str, **values: Any) -> str:
    return re.sub(r"\n{3,}", "\n\n", _ENVIRONMENT.get_template(template).render(values)).strip()
