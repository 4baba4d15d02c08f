"""Drafts a town with no model: the premise's words choose among stock answers, and the rest are drawn by lot."""

from collections.abc import Callable, Collection, Mapping, Sequence
from random import Random
from typing import Any

from engine.mind.drafting.planner import CURRENCIES, Fields, Planner
from engine.state.basics.fields import Names, Section, ShortText, words_in
from engine.state.places.place_kinds import kind_called
from engine.state.town.draft import Draft, Purpose
from engine.state.town.theme import THEMES
from engine.store.text_files import resources

Texts = tuple[ShortText, ...]
PLAIN_THEME = "modern"
_CALLED = {"home": "Court", "eatery": "Kitchen", "shop": "Stores", "pub": "Inn"}
"""What a kind is called on a sign, if not by its own name."""


class _Setting(Section):
    cues: Names = ()
    titles: Names
    signs: Names
    kinds: dict[Purpose, str]
    dish: ShortText
    she: Names
    he: Names
    surnames: Names


class _Stock(Section):
    currencies: dict[str, Names]
    themes: dict[str, _Setting]
    lives: Texts
    voices: Texts
    dislikes: Texts
    goals: Texts
    secrets: Texts
    young_secrets: Texts
    friendship: Texts
    grudge: Texts
    expenses: Texts


class StockPlanner(Planner):
    def __init__(self, premise: str, size: int, on_step: Callable[[str], None]) -> None:
        super().__init__(None, premise, size, on_step)
        self._stock = next(found for _, found in resources.tables("premises.toml", _Stock))
        self._luck, self._words, self._used = Random(self._premise), words_in(self._premise), set[str]()
        self._theme = self._cued({name: it.cues for name, it in self._stock.themes.items()}) or PLAIN_THEME
        self._setting = self._stock.themes[self._theme]

    async def _ask(
        self, step: str, doing: str, fields: Fields, draft: Draft | None, taken: Collection[str] = (), **values: Any
    ) -> dict[str, str]:
        stock, setting = self._stock, self._setting
        by_lot = {name: self._luck.choice(spec) for name, spec in fields.items() if not isinstance(spec, int)}
        match step:
            case "town":
                usual = next(name for name, symbol in CURRENCIES.items() if symbol == THEMES[self._theme].currency)
                currency = self._cued(stock.currencies) or usual
                return {"title": self._draw(setting.titles), "currency": currency, "look": THEMES[self._theme].about}
            case "venue":
                return self._venue(values["purpose"], fields["kind"])
            case "resident":
                pronouns, kin = self._luck.choice(("she", "he")), values["kin"]
                first = self._draw([*getattr(setting, pronouns)], [*setting.she, *setting.he])
                surname = kin.name.split()[-1] if kin else self._draw(setting.surnames)
                return {"name": f"{first} {surname}", "role": "", "pronouns": pronouns}
            case "link":
                return by_lot | {"over": self._draw(stock.grudge if values["kind"] == "grudge" else stock.friendship)}
            case "soul":
                is_child = values["part"].is_child
                secret = self._draw(stock.young_secrets if is_child else stock.secrets)
                texts = {"life": stock.lives, "voice": stock.voices, "dislikes": stock.dislikes, "goal": stock.goals}
                drawn = {name: self._draw(pool) for name, pool in texts.items()}
                return by_lot | drawn | {"secret": f"{values['who'].name} {secret}."}
        return {name: self._draw(stock.expenses) for name in fields}

    def _venue(self, purpose: Purpose, kinds: int | Sequence[str]) -> dict[str, str]:
        assert not isinstance(kinds, int)
        named = ((word, it.name) for word in self._words if word not in self._used and (it := kind_called(word)))
        usual = self._setting.kinds.get(purpose, kinds[0])
        word, kind = next((entry for entry in named if entry[1] in kinds), ("", usual))
        self._used.add(word)
        name = f"{self._draw(self._setting.signs)} {word.title() or _CALLED.get(kind, kind.title())}"
        return {"name": name, "kind": kind, "dish": self._setting.dish if purpose == "eatery" else ""}

    def _cued(self, cues: Mapping[str, Sequence[str]]) -> str | None:
        """The key that has the most cue words in the premise. The first wins a tie."""
        text = f" {' '.join(self._words)}"
        heard = [name for name, own in cues.items() for cue in own if f" {cue}" in text]
        return max(heard, key=heard.count, default=None)

    def _draw(self, *pools: Sequence[str]) -> str:
        """Draws an unused text from the first pool that has one, or else any text of the first pool."""
        fresh = next(filter(None, ([it for it in pool if it not in self._used] for pool in pools)), pools[0])
        self._used.add(drawn := self._luck.choice(fresh))
        return drawn
