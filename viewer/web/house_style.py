"""The stage's house style, as a module and a style sheet for the page."""

from pydantic_core import to_json

from viewer.stage.house_style import STYLE

MODULE = f"export const STYLE = {to_json(STYLE).decode()};\n"
_VARIABLES = {**vars(STYLE.colours), "card-time": f"{STYLE.card_seconds}s"}
SHEET = f":root {{ {' '.join(f'--{name}: {value};' for name, value in _VARIABLES.items())} }}\n"
