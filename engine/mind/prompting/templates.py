"""The prompt templates, from every prompts/ folder."""

import re
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template, TemplateNotFound

from engine.errors import TownError
from engine.state.repertoire import CONDUCT
from engine.store.text_files import resources
from engine.text import listed


@resources.cached
def environment() -> Environment:
    folders = [folder / "prompts" for folder in reversed(resources.folders()) if (folder / "prompts").is_dir()]
    templates = Environment(
        loader=FileSystemLoader(folders, encoding="utf-8-sig"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # Folding constants costs more at the start than it ever saves.
    )
    templates.filters["listed"] = lambda items: listed(list(items))
    templates.filters["call"] = lambda value, function: function(value)
    templates.filters["conduct"] = CONDUCT.get
    return templates


@resources.cached
def _template(name: str) -> Template:
    template = environment().get_template(name)
    # Jinja would walk a chain of mappings at each render.
    template.globals = dict(template.globals)
    return template


def render(template: str, **values: Any) -> str:
    """Fills a Jinja template. `template` is a file's name in any prompts/ folder, and `values` are its variables."""
    try:
        text = _template(template).render(values)
    except TemplateNotFound as error:
        raise TownError(f'There is no prompt "{error.name}". Put it in a prompts/ folder beside the plugin.') from error
    return (re.sub(r"\n{3,}", "\n\n", text) if "\n\n\n" in text else text).strip()
