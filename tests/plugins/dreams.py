"""A plugin with one of everything but a ruleset of its own making: the neighbourhood, where people dream at 08:15."""

from dataclasses import replace

from mohalla import rules


class Dreamt(rules.Act):
    sentence = "{actor:who} dreamt: {dream}"

    dream: str
    by: str


@rules.turn_kind
class Dreaming(rules.TurnKind):
    name = "dream"

    def gather(self, view, summons):
        form = rules.TextForm("dream")
        context = self.means.gatherer.gather(view, rules.render("dream.j2", view=view), "", form.max_tokens)
        return rules.Question(context, [], form, rules.Answer("Nothing at all."))

    def nodes(self):
        async def interpret(decision, ask):
            context = decision.question.context
            further = replace(context, sections={**context.sections, "question": f"Explain: {decision.answer.words}"})
            if meaning := await ask(further, rules.TextForm("meaning")):
                decision.answer = rules.Answer(f"{decision.answer.words} {meaning.words}")

        return {"interpret": interpret}

    def apply(self, turn, decision):
        turn.record(Dreamt(actor=turn.id, dream=turn.words, by=turn.by))
        return rules.APPLIED


class Dreamland(rules.Neighbourhood):
    def waves(self, tick):
        yield from super().waves(tick)
        if tick.world.tick == 2:
            yield [rules.Summons(resident, "dream", "You doze off.") for resident in tick.everyone()]


@rules.tool
class Whistle(rules.Tool, frozen=True):
    @classmethod
    def options(cls, view):
        if view.world.tick == 1:
            yield rules.Option("whistle", cls(), 9)

    def apply(self, turn):
        turn.me.change(mood=1)


@rules.speech
class Serenade(rules.Speech, frozen=True):
    act, verb, opens = "sing", "sang to {to:whom}", True

    @classmethod
    def offers(cls, view):
        yield rules.Option(f"sing to {view.other_name}", cls(), 9)

    def follow(self, turn, said):
        rules.shift(turn.tick, said.to, turn.id, "a song", said, warmth=0.5)


rules.floor_policy("by-name", rules.FloorPolicy("came first by name", lambda world, task: (ord(task.resident[0]),)))
rules.register("dreamland", Dreamland)
