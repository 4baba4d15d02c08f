"""Words what came of a scene for a viewer: the deed, any secret that came out, and the answer to a want's question."""

from collections.abc import Iterator, Sequence
from random import Random

from engine.director.script import moment_of, people_in, script
from engine.director.stories.scenes import WORTH_A_SENTENCE, Scene, change_of
from engine.director.stories.telling import Teller
from engine.state.basics.clock import MINUTES_A_DAY
from engine.state.events import Logged
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive

MOST_PAYMENTS, A_LARGE_SHARE = 2, 0.1
"""A sum that was not reached is explained by the day's biggest payments, if each was at least this share of it."""


def endings_in(scene: Scene) -> list[Logged]:
    return [event for event in scene.events if event.type == "ambition_ended"]


def only_ends_a_want(scene: Scene) -> bool:
    """Whether a want ended with nothing to watch, as it does when its time runs out."""
    return bool(endings_in(scene)) and not _deeds_in(scene)


def _deeds_in(scene: Scene) -> list[Logged]:
    return [it for it in scene.events if it.type != "ambition_ended" and change_of(it) >= WORTH_A_SENTENCE]


class Outcomes:
    def __init__(self, archive: Archive, world: WorldState, town: Blueprint, teller: Teller) -> None:
        self._archive, self._world, self._town, self._teller = archive, world, town, teller

    def deed(self, scene: Scene, leads: Sequence[str] = ()) -> str:
        """What was done in a scene, and what was found out by it. It is empty if a want ended and nothing more.

        Where the same thing befell several people, as on rent day, it is told of one of the `leads`.
        """
        if only_ends_a_want(scene):
            return ""
        owners = [ending.actor for ending in endings_in(scene)] or leads
        main = max(_deeds_in(scene), key=lambda it: (change_of(it), it.actor in owners), default=scene.peak)
        text = self._teller.sentence(main)
        text = f"{self.brought_on_by(main, scene)} {text}".lstrip()
        text += f" {script().narrator['lie'][0]}" * self._teller.is_a_lie(main)
        found = next((it for it in scene.events if it.get("discovered") and it.get("claim") not in text), None)
        if not found:
            return text
        return self._teller.sentence(found) if found.actor == main.actor else f"{text} {self._teller.sentence(found)}"

    def brought_on_by(self, change: Logged, scene: Scene) -> str:
        """The move in a scene that changed the life of somebody who had no part in it, if there is one."""
        if not moment_of(change).front_page:
            return ""
        behind = set(change.causes)
        for event in reversed(self._archive.as_shown(change.tick)):
            behind.update(event.causes if event.id in behind else ())
        moves = (it for it in scene.events if it.id in behind and moment_of(it).own)
        return next((self._teller.sentence(it) for it in moves if change.actor not in people_in(it)), "")

    def answer(self, ending: Logged) -> str:
        """The question of a want that has ended, and its answer."""
        began, *_ = self._archive.events(key=f"ambition:{ending.get('ambition')}", ticks=(0, ending.tick))
        outcome = ending.get("outcome")
        outcome = "out_of_time" if outcome == "failed" and ending.tick >= (began.get("deadline") or 0) else outcome
        # An author's own question may be "Who will...?", or one to which "no" is the happy answer.
        soul = self._town.souls.get(ending.actor or "")
        openings = tuple(it.question.partition("{")[0] for it in soul.front.ambitions if it.question) if soul else ""
        is_authored = ending.get("question").startswith(openings)
        return self._worded(f"{'verdict' if is_authored else 'answer'}_{outcome}", ending.model_dump())

    def reasons(self, ending: Logged) -> Iterator[tuple[str, list[int]]]:
        """Why a want has ended in this tick with no scene, in sentences that each come with their events."""
        if ending.get("outcome") == "achieved" and (how := self._teller.how_it_was_won(ending)):
            yield how, [ending.id]
            yield from ((paid.text, [paid.id]) for paid in self._teller.winnings(ending))
            return
        for cause in self._archive.causes(ending):
            if cause.tick == ending.tick and cause.type not in ("said", "ambition_began", "ambition_ended"):
                yield self._teller.sentence(cause), [cause.id]
                return
        owner, needed = self._world.residents.get(ending.actor or ""), (ending.get("cast") or {}).get("coins")
        if not (owner and needed and ending.get("outcome") == "failed" and owner.coins < needed):
            return
        today = max(0, self._world.clock.tick_of((self._world.now.day - 1) * MINUTES_A_DAY)), ending.tick
        payments = self._archive.events(types=["paid"], ticks=today)
        large = [it for it in payments if it.get("payer") == ending.actor and it.get("coins") >= A_LARGE_SHARE * needed]
        for payment in sorted(large, key=lambda it: -it.get("coins"))[:MOST_PAYMENTS]:
            yield self._teller.sentence(payment), [payment.id]
        yield self._worded("short", {"actor": ending.actor, "purse": owner.coins, "coins": needed}), []

    def _worded(self, name: str, fields: dict[str, object]) -> str:
        luck = Random(self._world.tick)
        return next(Wording(self._world, self._town).variants(script().narrator[name], fields, luck), "")
