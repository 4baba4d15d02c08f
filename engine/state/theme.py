"""Where on earth a town seems to be. The art draws it; words, weather and the paper follow it too."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from engine.errors import suggestion
from engine.state.fields import Name, words_in


@dataclass(frozen=True)
class Theme:
    name: str
    about: str
    paper: str
    """The newspaper's title, with {town} for the town's name."""
    other_names: tuple[str, ...] = ()
    is_indian: bool = False
    is_coastal: bool = False


_THEMES = (
    Theme("gurgaon", "an Indian city", "The {town} Chronicle", ("india", "indian", "indian city"), is_indian=True),
    Theme("village", "an Indian village", "The {town} Chronicle", ("indian village",), is_indian=True),
    Theme(
        "coast",
        "a northern fishing village",
        "The {town} Herald",
        ("northern coast", "north coast", "north", "northern", "coastal", "nordic", "scottish", "fishing village"),
        is_coastal=True,
    ),
    Theme(
        "mediterranean",
        "a Mediterranean or Latin quarter",
        "The {town} Gazette",
        ("latin", "latin quarter", "latin american", "southern", "spanish", "italian", "greek"),
    ),
    Theme("modern", "a plain modern town", "The {town} Post", ("plain", "neutral", "modern town", "suburb", "town")),
)
THEMES = {theme.name: theme for theme in _THEMES}


def _known(typed: str) -> str:
    wanted = " ".join(words_in(typed))
    for theme in _THEMES:
        if wanted in (theme.name, *theme.other_names):
            return theme.name
    raise ValueError(f'"{typed}" is not a theme. {suggestion(typed, THEMES)}')


ThemeName = Annotated[Name, AfterValidator(_known)]
