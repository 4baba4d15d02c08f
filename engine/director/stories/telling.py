"""Tells a scene in sentences: what led to it, what was said, and what came of it. Each sentence cites its events."""

from collections.abc import Iterator
from functools import cached_property
from random import Random

from engine.director.script import Storyline, ends_the_story, moment_of, people_in, script, types_of
from engine.director.stories.scenes import Scene, change_of
from engine.rules.lives.repertoire import repertoire_of
from engine.rules.society.ties import tie_key
from engine.state.events import Logged
from engine.state.show import Item, Sentence
from engine.state.town.blueprint import Blueprint
from engine.state.wording import Wording
from engine.state.world import WorldState
from engine.store.history.archive import Archive
from engine.talk.messages import gist_in, without_the_channel
from engine.text import as_sentence, sentences_of

WORTH_A_SENTENCE, WORTH_RECALLING, MOST_EVENTS_TOLD, MOST_CAUSES = 2, 5, 4, 2
LONGEST_EXCHANGE, DAYS_A_SCENE_ECHOES, SHORT_SENTENCE = 6, 10, 24


class Teller:
    """Tells the scenes of one story. It remembers what it has told, and gives no cause twice."""

    def __init__(
        self, archive: Archive, world: WorldState, town: Blueprint, *, today: int | None = None, about: str = ""
    ) -> None:
        """A story that is `about` one resident goes forward in time, and leaves out other people's wants."""
        self._about, self._last_told = about, 0
        self._archive, self._world, self._town, self._today = archive, world, town, today
        self.told, self._quoted_before = set[int](), set[str]()

    def item(self, scene: Scene, headline: str, *, in_brief: bool = False) -> Item:
        """A scene as a paragraph, or `in_brief` only what came of it."""
        if ends_the_story(scene.peak):
            sentences = [Sentence(text=scene.peak.get("ending"), events=[scene.peak.id])]
        elif in_brief:
            sentences = [Sentence(text=self.with_its_day(scene.peak), events=[scene.peak.id])]
        else:
            action = list(self._action(scene))
            causes = self._causes(scene, action)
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
        places, since = dict(self._world.places), (it for it in reversed(self._changes) if it.tick > tick)
        for change in (it for it in since if _changes_hands(it) and it.get("at") in places):
            places[change.get("at")] = places[change.get("at")].model_copy(update={"sign": change.get("was")})
        return Wording(self._world.model_copy(update={"tick": tick, "places": places}), self._town)

    @cached_property
    def _changes(self) -> list[Logged]:
        return list(self._archive.events(types=["life_changed"], ticks=(1, self._world.tick)))

    def taken_for_granted(self, scene: Scene) -> list[Logged]:
        """The last change of life that a scene relies on: of a place, an office, a bond, or somebody's health."""
        named = {it for event in scene.events for it in (*(event.get("cast") or {}).values(), event.get("at")) if it}
        pair = set(scene.people[:2])

        def is_relied_on(change: Logged) -> bool:
            if change.get("kind") == "bond":
                return change.get("change") != "friend" and set(people_in(change)) == pair
            is_held = change.get("kind") in ("business", "office") or change.get("change") == "hired"
            return is_held and change.actor in scene.people and bool({change.get("at"), change.get("office")} & named)

        before = [it for it in self._changes if it.tick < scene.tick - 1]
        health = {it.actor: it for it in before if it.get("kind") == "health" and it.actor in pair}
        ill = [it for it in health.values() if it.get("change") != "recovered" and scene.peak.get("to")]
        return [*filter(is_relied_on, before), *ill][-1:]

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
        behind = {event.id: self._line_behind(event) for event in chosen}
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
            *before, _ = exchange = [it for it in self.exchange(line) if it.id not in spoken]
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
        return self.stepped_in_on(self.exchange(line)[0], deed)[-1:]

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

    def _line_behind(self, event: Logged) -> Logged | None:
        """The line that brought an event about, directly or through other events of that turn."""
        for cause in self._archive.causes(event):
            is_of_the_turn = event.turn is not None and cause.turn == event.turn and cause.type != "decided"
            if is_of_the_turn and (line := cause if cause.type == "said" else self._line_behind(cause)):
                return line
        return None

    def exchange(self, last: Logged) -> list[Logged]:
        """A line, after those that it answers, back to the one that made the move."""
        lines = [last]
        while len(lines) < LONGEST_EXCHANGE and (parent := self._parent(lines[0])):
            first, move = lines[0], lines[0].get("move") or ""
            is_midway = len(lines) > 1 and not move
            replies_to_an_answer = "." in (parent.get("move") or "") and parent.get("act") == "apologise"
            is_theirs = {parent.actor, parent.get("to")} == {first.actor, first.get("to")}
            if not ("." in move or (is_theirs and (is_midway or replies_to_an_answer))):
                break
            lines.insert(0, parent)
        return lines

    def stepped_in_on(self, line: Logged, deed: Logged) -> list[Logged]:
        """What somebody had just heard, if this line is their first in a talk: gossip about them, or else a row."""
        said = self._archive.events(types=["said"], ticks=(line.tick, line.tick), before=line.id)
        before = [it for it in said if it.get("conversation") == line.get("conversation")]
        if any(line.actor in (it.actor, it.get("to")) for it in before):
            return []
        name, pair = self._world.name(line.actor or ""), {line.get("to"), (deed.get("cast") or {}).get("third")}
        gossip = [it for it in before if name in it.text]
        return gossip[:1] or [it for it in before if {it.actor, it.get("to")} == pair][-2:]

    def _parent(self, line: Logged) -> Logged | None:
        return next((it for it in self._archive.causes(line) if it.id == line.get("parent")), None)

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

    def _causes(self, scene: Scene, action: list[Sentence]) -> list[Logged]:
        """What led to a scene, and is not in its `action`. A want that it settles is told at its end instead."""
        settled = {it.get("ambition") for it in scene.events if it.type in ("ambition_began", "ambition_ended")}
        served = [self._archive.event(ambition) for ambition in scene.ambitions if ambition not in settled]
        weighty = [event for event in scene.events if change_of(event) >= WORTH_A_SENTENCE]
        # A want's last step explains its end only where nothing else in the scene does.
        weighty = [event for event in weighty if event.type != "ambition_ended"] or weighty
        direct = [cause for event in weighty for cause in self._archive.causes(event)]
        wrongs = [self._origin_of(it) for it in self._grudges_in(scene)]
        direct = wrongs or list(map(self._origin_of, direct))
        direct = [it for it in direct if it.id < scene.events[0].id and it.id not in settled and it.type != "said"]
        causes = [
            cause
            for cause in {it.type: it for it in (*served[:1], *sorted(direct, key=lambda it: it.id))}.values()
            if moment_of(cause).background or change_of(cause) >= WORTH_A_SENTENCE
        ] or (self._row_behind(scene) or self._last_between(scene))
        # The action may open with lines that came before the scene's first event.
        causes, text = [it for it in causes if it.id < action[0].events[0]], " ".join(it.text for it in action)
        fresh = [it for it in causes[:MOST_CAUSES] if it.id not in self.told and not _is_in(text, it)]
        if self._about:
            fresh = [it for it in fresh if it.actor == self._about or it.type != "ambition_began"]
            fresh = [it for it in fresh if it.id > self._last_told or moment_of(it).background or it in wrongs]
            # The action names the grudge that it is about.
            fresh = [it for it in fresh if it.type != "took_offence" or it.get("over") not in text]
        fresh += [it for it in self.taken_for_granted(scene) if it.id not in self.told and it not in fresh]
        self.told.update(cause.id for cause in fresh)
        return sorted(fresh, key=lambda cause: cause.id)

    def _grudges_in(self, scene: Scene) -> list[Logged]:
        """The offence that a scene's first move is about, as a complaint or an apology is."""
        first = next((it for it in scene.events if moment_of(it).own and it.get("to")), None)
        if not (first and (over := first.get("cast").get("terms"))):
            return []
        pair = [first.actor or "", first.get("to")]
        keys, before = (tie_key(*pair), tie_key(*pair[::-1])), (0, scene.tick)
        felt = (it for key in keys for it in self._archive.events(key=key, types=["took_offence"], ticks=before))
        alike = (it for it in felt if it.get("over") == over and it.id < first.id)
        return sorted(alike, key=lambda it: (it.actor == first.actor, it.id))[-1:]

    def _origin_of(self, cause: Logged) -> Logged:
        """For a grudge, what was done to cause it, which a reader follows better than the name of the grudge."""
        if cause.type != "took_offence":
            return cause
        same_tick = self._archive.events(key=f"who:{cause.actor}", ticks=(cause.tick, cause.tick))
        behind = (*self._archive.causes(cause), *(it for it in same_tick if cause.turn and it.turn == cause.turn))
        told = [it for it in behind if it.tick and it.type != "said" and change_of(it) >= WORTH_A_SENTENCE]
        told = [
            it for it in told if cause.get("toward") in people_in(it) and cause.actor in (*people_in(it), *it.witnesses)
        ]
        return max(told, key=lambda it: (moment_of(it).own, change_of(it)), default=cause)

    def people_behind(self, sentence: Sentence) -> list[str]:
        return [who for event in self._archive.some_events(sentence.events) for who in people_in(event)]

    def recalled(self, cause: Logged) -> Sentence:
        """An earlier event, as the background to a later one."""
        text = next(self._worded(moment_of(cause).background, cause), None) or self.with_its_day(cause)
        return Sentence(text=text, events=[cause.id], is_background=True)

    def with_its_day(self, event: Logged) -> str:
        day = self._world.clock.at(event.tick).day
        return self._dated("earlier today" if day == self._today else f"on day {day}", self.sentence(event), event)

    def _row_behind(self, scene: Scene) -> list[Logged]:
        """The quarrel between two other people that somebody steps into, or tries to end."""
        move = next((it for it in scene.events if moment_of(it).own and "third" in it.get("cast")), None)
        if not (move and (third := move.get("cast")["third"])):
            return []
        since = max(1, scene.tick - DAYS_A_SCENE_ECHOES * self._world.clock.ticks_a_day)
        rows = self._archive.events(key=f"who:{third}", types=["quarrelled"], ticks=(since, scene.tick))
        return [it for it in rows if it.id < move.id and set(people_in(it)) == {third, move.get("to")}][-1:]

    def _last_between(self, scene: Scene) -> list[Logged]:
        """The last big thing that passed between the scene's two people."""
        staged = [it for it in scene.events if moment_of(it).stage and not moment_of(it).own]
        if not (main := max((it for it in staged if len(people_in(it)) == 2), key=change_of, default=None)):
            return []
        pair, days = set(people_in(main)), DAYS_A_SCENE_ECHOES * self._world.clock.ticks_a_day
        since = 0 if moment_of(main).front_page else scene.tick - days
        found = self._archive.events(
            key=f"who:{main.actor}",
            types=types_of(lambda moment: moment.stage and (moment.change or 0) >= WORTH_RECALLING),
            ticks=(max(1, since), scene.tick - 1),
        )
        return [it for it in found if set(people_in(it)) == pair and change_of(it) >= WORTH_RECALLING][-1:]


def _changes_hands(event: Logged) -> bool:
    return event.type == "life_changed" and event.get("kind") == "business" and bool(event.get("was"))


def _is_in(text: str, event: Logged) -> bool:
    return bool(event.get("claim")) and event.get("claim") in text


def _quotation(line: Logged) -> str:
    return f"“{line.get('subtitle') or line.get('words')}”"
