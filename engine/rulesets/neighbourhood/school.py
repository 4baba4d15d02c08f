"""Lessons, at school or, where there is none, at the kitchen table."""

from collections.abc import Iterator

from engine.rules.tool import Option
from engine.rules.view import View
from engine.rulesets.neighbourhood.errand import Errand, at, effort, tool, usual
from engine.state.events import Act

LONGEST_LESSONS_MINUTES = 240


class BeganLessons(Act):
    sentence = "{actor:who} sat down to {actor:his} lessons at {place:place}"
    public = True
    diary = False


@tool
class Study(Errand, frozen=True):
    doing = "studying"
    ended = "Lessons are over for now."

    @classmethod
    def options(cls, view: View) -> Iterator[Option]:
        needs, school = view.config.needs, view.living.school
        place = school if school and not view.world.places[school.id].closed else view.living.home
        intent, left = usual(view, place)
        is_fit = view.me.energy > needs.exhausted and view.me.hunger < needs.starving
        if intent == "school" and is_fit and view.is_open(place, view.ticks_to(place)):
            appeal = 0.95 + 0.3 * view.soul.trait("diligent") - effort(view, place) / 3
            action = cls(place=place.id, minutes=min(left, LONGEST_LESSONS_MINUTES))
            yield Option(at(view, place, "sit through lessons"), action, appeal, {"place": place.name})

    def begin(self, view: View, cause: int) -> None:
        view.tick.record(BeganLessons(actor=view.id), cause)
