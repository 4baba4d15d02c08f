"""Takes out of a line all that its speaker would not say aloud: labels, stage directions, and other people's turns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_CONTROL_TOKEN = re.compile(r"<\|[^<>]{1,40}>|<[^<>]{1,40}\|>|<｜[^<>]{1,40}>|</?(?:s|[eb]os|\w+_of_\w+)>|\[/?INST\]")
_LABEL = re.compile(
    r"(?:^|(?P<new_line>\n)|(?<=[.!?…।])[\"”']? )[ \t>\"“*_-]*"
    r"(?=(?P<whole>(?P<name>[^\W\d_][\w.'’-]*(?: [^\W\d_][\w.'’-]*){0,3}?)"
    r"(?P<reported> (?:said|says|replies|replied|asks|asked))?(?: ?\([^()\n]{1,40}\))? {0,2}[:：] *))"
)
_SET_APART = re.compile(r"(\*{1,2})(?=\S)([^*\n]{1,120}?)(?<=\S)\1|\(([^()\n]{1,120})\)|\[([^\[\]\n]{1,120})\](?!\()")
_LIKE_AN_ACTION = re.compile(r"[a-z]+(?:[^s\W]s|ing|ly)\b")
_SELF = {"i", "me", "you", "assistant", "model"}
_PAUSES = tuple('.!?…।,;—"“”')


@dataclass(frozen=True)
class Voices:
    """The names of the `speaker` and of the `others`, which tell "Rohan: no" from "Listen: no"."""

    speaker: str = ""
    others: Sequence[str] = ()


def before_control_tokens(text: str) -> str:
    """A chat template's tokens end the turn, so what follows one is the model running on."""
    return next((part for part in _CONTROL_TOKEN.split(text) if part.strip()), "")


def own_words(text: str, voices: Voices) -> str:
    text = _first_own_turn(_SET_APART.sub(_without_direction, before_control_tokens(text).strip()).strip(), voices)
    return " ".join(text.split())


def _first_own_turn(text: str, voices: Voices) -> str:
    start, is_own = 0, True
    for label in _LABEL.finditer(text):
        if label.start("whole") < start or (labels_own := _is_the_speakers(label, voices)) is None:
            continue
        if is_own and text[start : label.start()].strip():
            return text[start : label.start()]
        start, is_own = label.end("whole"), labels_own
    return text[start:] if is_own else ""


def _is_the_speakers(label: re.Match[str], voices: Voices) -> bool | None:
    """Whether a label such as "Rohan:" is the speaker's own. None if it is no label at all."""
    name = label["name"]
    if name.casefold() == voices.speaker.casefold():
        return True
    # "Deepa said: no" is gossip, unless it is set out as a line of a script.
    if label["reported"] and not label["new_line"]:
        return None
    if name.casefold() in _SELF or _is_called(voices.speaker, name):
        return True
    if any(_is_called(other, name) for other in voices.others) or (label["new_line"] and name.istitle()):
        return False
    return None


def _is_called(full_name: str, name: str) -> bool:
    return set(name.casefold().split()) <= set(full_name.casefold().split())


def _without_direction(span: re.Match[str]) -> str:
    """Removes a stage direction. Stars also mark emphasis, and brackets an aside, and those words stay."""
    stars, inside = span[1], span[2] or span[3] or span[4]
    before, after = span.string[: span.start()].rstrip(), span.string[span.end() :].lstrip()
    after_a_pause = not before or before.endswith((*_PAUSES, ":", "*", ")", "]"))
    between_sentences = after_a_pause and (not after or after[0].isupper() or after[0] in '"“*([')
    is_the_line = not before and not after and inside[0].isupper()
    if stars != "**" and not is_the_line and not inside.endswith(("!", "?")):
        acted = _LIKE_AN_ACTION.match(inside) and (after_a_pause or not after.strip(".") or (stars and " " in inside))
        if between_sentences or (acted and (stars or after_a_pause)):
            return " "
    return inside if stars else span[0]
