"""Tells a scene in sentences: what led to it, what was said, and what came of it. Each sentence cites its events."""

from collections.abc import Iterator
from random import Random

from engine.director.script import Storyline, ends_the_story, moment_of, people_in, script
from engine.director.stories.causes import Causes
from engine.director.stories.scenes import WORTH_A_SENTENCE, Scene, change_of
from engine.rules.lives.repertoire import repertoire_of
from engine.state.events import Logged
from engine.state.show import Item, Sentence
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.talk.messages import gist_in, without_the_channel
from engine.text import as_sentence, sentences_of

MOST_EVENTS_TOLD, MOST_CAUSES, SHORT_SENTENCE = 4, 2, 24


class Teller:
    """Tells the scenes of one story. It remembers what it has told, and gives no cause twice."""

    def __init__(
        self, archive: Archive, world: WorldState, town: Blueprint, *, today: int | None = None, about: str = ""
    ) -> None:
        """A story that is `about` one resident goes forward in time, and leaves out other people's wants."""
        self._about, self._last_told = about, 0
        self._archive, self._world, self._town, self._today = archive, world, town, today
        self.causes = Causes(archive, world)
        self.told, self._quoted_before = set[int](), set[str]()

    def item(self, scene: Scene, headline: str, *, in_brief: bool = False) -> Item:
        """A scene as a paragraph, or `in_brief` only what came of it."""
        if ends_the_story(scene.peak):
            sentences = [Sentence(text=scene.peak.get("ending"), events=[scene.peak.id])]
        elif in_brief:
            sentences = [Sentence(text=self.with_its_day(scene.peak), events=[scene.peak.id])]
        else:
            action = list(self._action(scene))
            causes = self._background(scene, action)
            sentences = [*map(self.recalled, causes), *self._placed(scene, action, causes)]
        self._last_told = scene.peak.id
        self.told.update(event.id for event in scene.events)
        cited = [scene.peak.id, *(event for sentence in sentences for event in sentence.events)]
        return Item(
            headline=headline,
            text=" ".join(sentence.text for sentence in sentences),
            gist=self.gist(scene),
            sentences=sentences,
            events=list(dict.fromkeys(cited)),
            tick=scene.tick,
            residents=scene.people,
            drama=scene.drama,
        )

    def retold(self, kept: Item) -> Item:
        """A story that a model has written, without any background that this story has already given."""
        sentences = [it for it in kept.sentences if not (it.is_background and self.told.issuperset(it.events))]
        self.told.update(kept.events)
        return kept.model_copy(update={"sentences": sentences, "text": " ".join(it.text for it in sentences)})

    def gist(self, scene: Scene) -> str:
        """What came of a scene, in one sentence, or in two if it settled what somebody wanted."""
        ending = next((event for event in scene.events if event.type == "ambition_ended"), None)
        others = [it for it in scene.events if it.type != "ambition_ended" and change_of(it) >= WORTH_A_SENTENCE]
        main = max(others, key=change_of, default=None if ending else scene.peak)
        return " ".join(self.sentence(event) for event in (main, ending) if event)

    def sentence(self, event: Logged) -> str:
        """An event as a story words it, which is as the log does unless its moment has a `told`."""
        plain = self._with_its_gist(event) if event.type == "said" else event.text
        # What only restates a line can be brief, unless nobody spoke.
        is_brief = event.turn or not moment_of(event).restates
        text = next(self._worded(moment_of(event).told if is_brief else (), event), plain)
        sign = _changes_hands(event) and self.wording(event.tick).format_field(event.get("at"), "place")
        is_renamed = sign and sign != event.get("was")
        return f"{text} {next(self._worded(script().narrator['renamed'], event))}" if is_renamed else text

    def headlines(self, scene: Scene) -> list[str]:
        """What was done makes a better headline than the want that it settled."""
        ranked = sorted(scene.events, key=lambda it: (it.type != "ambition_ended", change_of(it)), reverse=True)
        found = (list(self._worded(moment_of(event).headlines, event)) for event in ranked)
        return [headline.removesuffix(".") for headline in next(filter(None, found), [self.sentence(scene.peak)])]

    def wording(self, tick: int) -> Wording:
        """Names things as they were called in a tick, though a business has changed hands and its sign since."""
        if tick >= self._world.tick:
            return Wording(self._world, self._town)
        places, since = dict(self._world.places), (it for it in reversed(self.causes.changes) if it.tick > tick)
        for change in (it for it in since if _changes_hands(it) and it.get("at") in places):
            places[change.get("at")] = places[change.get("at")].model_copy(update={"sign": change.get("was")})
        return Wording(self._world.model_copy(update={"tick": tick, "places": places}), self._town)

    def since(self, tick: int) -> str:
        return f"since day {self._world.clock.at(tick).day}" if tick else "from the start"

    def part_of_day(self, tick: int) -> str:
        minute = self._world.clock.at(tick).minute
        return "morning" if minute < 12 * 60 else "afternoon" if minute < 17 * 60 else "evening"

    def _worded(self, templates: tuple[str, ...], event: Logged) -> Iterator[str]:
        if not templates:
            return iter(())
        fields = event.model_dump()
        fields["stake"] = (fields.get("stake") or "").rstrip(".")
        if event.type == "ambition_ended":
            fields["since"] = self.since(self._archive.event(event.get("ambition")).tick)
        return self.wording(event.tick).variants(templates, fields, Random(event.id))

    def _action(self, scene: Scene) -> Iterator[Sentence]:
        worthy = [event for event in scene.events if change_of(event) >= WORTH_A_SENTENCE] or [scene.peak]
        chosen = sorted(sorted(worthy, key=change_of, reverse=True)[:MOST_EVENTS_TOLD], key=lambda event: event.id)
        behind = {event.id: self.causes.line_behind(event) for event in chosen}
        # A line comes before all that it set off, though the move that it made is recorded last.
        chosen.sort(key=lambda event: (behind[event.id] or event).id)
        # Gossip that is overheard is told in the lines themselves.
        heard_first = {it.id: self._heard_first(line, it) for it in chosen if (line := behind[it.id])}
        overheard = {heard.id for lines in heard_first.values() for heard in lines}
        chosen = [it for it in chosen if it.type != "got_back" or overheard.isdisjoint(it.causes)]
        spoken, quoted = set[int](), set[str]()
        for event in chosen:
            line = behind[event.id]
            # Where one line had several results, a change of life says it best, and otherwise the move does.
            results = [it for it in chosen if line and behind[it.id] == line]
            has_a_change = any(moment_of(it).front_page for it in results)
            if line is None or line.id in spoken or event.get("claim"):
                is_repeat = moment_of(event).restates and (
                    line or any(it.id in event.causes and moment_of(it).own for it in chosen)
                )
                # A lone deed that has no outcome of its own says how or why the change came.
                is_outdone = bool(event.get("answer") or event.get("to")) and any(
                    moment_of(it).front_page and event.id in it.causes for it in chosen
                )
                if not is_repeat and not (moment_of(event).own and (line or is_outdone)):
                    yield from self._deed(event)
                continue
            *before, _ = exchange = [it for it in self.causes.exchange(line) if it.id not in spoken]
            for heard in heard_first[event.id] if not spoken else ():
                yield Sentence(text=self._with_its_gist(heard, quoted), events=[heard.id])
            spoken.update(it.id for it in exchange)
            yield from self._lead_up(before, quoted)
            is_the_line = moment_of(event).own or moment_of(event).restates
            text = (
                self._quoted(line, "answered" if before else "") if has_a_change else self._with_its_gist(line, quoted)
            )
            yield Sentence(text=text, events=[line.id, *[event.id] * is_the_line])
            if not is_the_line:
                yield from self._deed(event)

    def _heard_first(self, line: Logged, deed: Logged) -> list[Logged]:
        return self.causes.stepped_in_on(self.causes.exchange(line)[0], deed)[-1:]

    def _deed(self, event: Logged) -> Iterator[Sentence]:
        """An event that is not a line. A want that is won comes with how, and with any money that it brought."""
        is_won = event.type == "ambition_ended" and event.get("outcome") == "achieved"
        if is_won and (how := self.how_it_was_won(event)):
            yield Sentence(text=how, events=[event.id])
        yield Sentence(text=self.sentence(event), events=[event.id])
        yield from (Sentence(text=it.text, events=[it.id]) for it in (self.winnings(event) if is_won else ()))

    def how_it_was_won(self, ending: Logged) -> str:
        """What made a want come true, if it is of a kind that can do so with nothing to watch."""
        for cleared in (it for it in self._archive.causes(ending) if it.type == "debt_cleared"):
            for paid in (it for it in self._archive.causes(cleared) if it.type == "paid"):
                fields = {**paid.model_dump(), "actor": paid.get("payer")}
                return next(self.wording(ending.tick).variants(script().narrator["settled"], fields, Random(0)), "")
        templates, cast = script().storylines.get(ending.get("kind"), Storyline()).won, ending.get("cast") or {}
        if not templates and ending.tick == self._archive.event(ending.get("ambition")).get("deadline"):
            templates = script().narrator["held_out"]
        secret = [it.get("claim") for it in self._archive.some_events([cast["fact"]] if "fact" in cast else [])]
        fields, wording = {**cast, "actor": ending.actor, "secret": "".join(secret)}, self.wording(ending.tick)
        return next((text for template in templates for text in wording.variants([template], fields, Random(0))), "")

    def winnings(self, ending: Logged) -> list[Logged]:
        paid = self._archive.events(types=["paid"], ticks=(ending.tick, ending.tick))
        return [it for it in paid if ending.id in it.causes and it.get("payee") == ending.actor]

    def _with_its_gist(self, line: Logged, quoted: set[str] | None = None) -> str:
        """A line after what it did. `quoted` gathers the claims and wants that the paragraph has spelt out."""
        gist, quoted = gist_in(line.text, line.get("words")), set() if quoted is None else quoted
        gist = without_the_channel(gist, line.get("channel")) if quoted else gist
        lead, colon, matter = gist.partition(": ‘")
        is_new = gist.endswith("’") and matter not in quoted
        quoted.add(matter)
        # A gist that quotes a claim or a want holds all that the words do.
        is_enough = is_new or (self._is_an_echo(line) and bool(line.get("move")))
        text = f"{gist}." if is_enough else f"{lead if colon else gist}: {_quotation(line)}"
        return f"{text} {script().narrator['lie'][0]}" if self.is_a_lie(line) else text

    def _is_an_echo(self, line: Logged) -> bool:
        """Whether a life has quoted a whole sentence of this line before. From now on, it has."""
        sentences = set(sentences_of(line.get("subtitle") or line.get("words")))
        is_an_echo = bool(self._about) and any(len(it) > SHORT_SENTENCE for it in sentences & self._quoted_before)
        self._quoted_before |= sentences
        return is_an_echo

    def is_a_lie(self, event: Logged) -> bool:
        """Whether a line, or the move that it made, was one that its speaker knew to be false."""
        name, _, answer = f"{event.get('move') or ''}.{event.get('answer') or ''}".rstrip(".").partition(".")
        move = repertoire_of(self._town).moves.get(name)
        return event.get("act") == "lie" or bool(move and "lie" in move.answers.get(answer, move.step).table.tags)

    def _lead_up(self, lines: list[Logged], quoted: set[str]) -> Iterator[Sentence]:
        """The line that opened an exchange, and the best of any that came between it and the last."""
        if lines:
            opening, *between = lines
            between = [it for it in between if it.get("move") or it.get("act") not in ("ask", "refuse")]
            yield Sentence(text=self._with_its_gist(opening, quoted), events=[opening.id])
            if best := max(between, key=lambda it: (it.actor == opening.actor, len(it.get("words"))), default=None):
                is_a_reason = best.actor == opening.actor and lines[1].actor != best.actor
                plain = self._quoted(best, "explained to" if is_a_reason else "")
                text = self._with_its_gist(best, quoted) if best.get("move") else plain
                yield Sentence(text=text, events=[best.id])

    def _quoted(self, line: Logged, verb: str) -> str:
        speaker, hearer = self._world.name(line.actor or ""), self._world.name(line.get("to"))
        return f"{speaker} {verb or 'told'} {hearer}: {_quotation(line)}"

    def _placed(self, scene: Scene, sentences: list[Sentence], causes: list[Logged]) -> list[Sentence]:
        """Puts when and where before the first sentence."""
        first, *rest = sentences
        now, part = self._world.clock.at(scene.tick), self.part_of_day(scene.tick)
        when = f"this {part}" if now.day == self._today else f"on the {part} of day {now.day}"
        if causes and not moment_of(causes[-1]).background and self._world.clock.at(causes[-1].tick).day == now.day:
            when = "later today" if now.day == self._today else "later that day"
        opener = self._archive.event(first.events[0])
        is_there = opener.type == "said" and str(opener.get("channel")).startswith("place:")
        place = self.wording(scene.tick - 1).format_field(opener.place, "place") if is_there else ""
        where = f", at {place}" if place and all(place not in it.text for it in sentences) else ""
        return [first.model_copy(update={"text": self._dated(f"{when}{where}", first.text, opener)}), *rest]

    def _dated(self, when: str, text: str, event: Logged) -> str:
        """A text that may begin with a name that we do not know keeps its capital, and follows a colon."""
        if event.type == "said" and (event.get("is_aloud") or not event.get("channel").startswith("place:")):
            return as_sentence(f"{when}, {text[0].lower()}{text[1:]}")
        if event.type in ("occasion_began", "incident_struck"):
            # Its author may have written it in the present tense.
            return as_sentence(f"{when}: {text}")
        names = tuple(self._world.name(who) for who in (*people_in(event), *event.witnesses))
        if text.startswith(names):
            return as_sentence(f"{when}, {text}")
        # A first word that is also written small, or is a number, is no name.
        first = text.split()[0].lower()
        is_common = first.isdigit() or first in f"{when} {text}".split()
        return as_sentence(f"{when}, {text[0].lower()}{text[1:]}" if is_common else f"{when}: {text}")

    def _background(self, scene: Scene, action: list[Sentence]) -> list[Logged]:
        """What led to a scene, and is neither in its `action` nor told already."""
        causes = self.causes.of(scene)
        # The action may open with lines that came before the scene's first event.
        causes, text = [it for it in causes if it.id < action[0].events[0]], " ".join(it.text for it in action)
        fresh = [it for it in causes[:MOST_CAUSES] if it.id not in self.told and not _is_in(text, it)]
        if self._about:
            wrongs = self.causes.wrongs_behind(scene)
            fresh = [it for it in fresh if it.actor == self._about or it.type != "ambition_began"]
            fresh = [it for it in fresh if it.id > self._last_told or moment_of(it).background or it in wrongs]
            # The action names the grudge that it is about.
            fresh = [it for it in fresh if it.type != "took_offence" or it.get("over") not in text]
        fresh += [it for it in self.causes.taken_for_granted(scene) if it.id not in self.told and it not in fresh]
        self.told.update(cause.id for cause in fresh)
        return sorted(fresh, key=lambda cause: cause.id)

    def people_behind(self, sentence: Sentence) -> list[str]:
        return [who for event in self._archive.some_events(sentence.events) for who in people_in(event)]

    def recalled(self, cause: Logged) -> Sentence:
        """An earlier event, as the background to a later one."""
        text = next(self._worded(moment_of(cause).background, cause), None) or self.with_its_day(cause)
        return Sentence(text=text, events=[cause.id], is_background=True)

    def with_its_day(self, event: Logged) -> str:
        day = self._world.clock.at(event.tick).day
        return self._dated("earlier today" if day == self._today else f"on day {day}", self.sentence(event), event)


def _changes_hands(event: Logged) -> bool:
    return event.type == "life_changed" and event.get("kind") == "business" and bool(event.get("was"))


def _is_in(text: str, event: Logged) -> bool:
    return bool(event.get("claim")) and event.get("claim") in text


def _quotation(line: Logged) -> str:
    return f"“{line.get('subtitle') or line.get('words')}”"
