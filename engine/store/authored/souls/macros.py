"""The placeholders of character cards, which reach souls by import or by being pasted."""

import re
from random import Random

STRANGER = "a neighbour"
"""What {{user}} becomes, as a town has no user."""
_MACRO = re.compile(r"\{\{\s*(//|[\w-]+)(?:\s*::?|\s)?([^{}]*)\}\}|<(bot|char|user)>", re.IGNORECASE)
_DEEPEST = 5


def resolved(text: str, name: str) -> tuple[str, list[str]]:
    """Returns the text with its placeholders filled, and those that were removed as meaningless here."""
    luck, unknown = Random(name), list[str]()

    def meaning(macro: re.Match[str]) -> str:
        argument = (macro[2] or "").strip()
        match (macro[1] or macro[3]).casefold():
            case "char" | "bot":
                return name
            case "user":
                opens = re.search(r"(?:\A|[.!?] |\n)[*\"“]?\Z", macro.string[max(0, macro.start() - 3) : macro.start()])
                return STRANGER.capitalize() if opens else STRANGER
            case "random" | "pick":
                choices = argument.split("::") if "::" in argument else re.split(r"(?<!\\),", argument)
                return luck.choice(choices).replace("\\,", ",").strip()
            case "roll" if sides := re.fullmatch(r"1?[dD]([1-9]\d{0,8})|([1-9]\d{0,8})", argument):
                return str(luck.randint(1, int(sides[1] or sides[2])))
            case "reverse":
                return argument[::-1]
            case "//" | "comment" | "hidden_key":
                return ""
        unknown.append(macro[0][:40])
        return ""

    for _ in range(_DEEPEST):
        text = _MACRO.sub(meaning, text)
    return text, list(dict.fromkeys(unknown))
