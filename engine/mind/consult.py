"""One asking of a model: from the record if this prompt has been answered before, else through the switchboard."""

import hashlib
import json
from dataclasses import dataclass, replace
from typing import Any

from engine.llm.request import Failure, Priority, Request, Task
from engine.llm.switchboard import Switchboard
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Form, Invalid
from engine.mind.replies.own_words import Voices, own_words
from engine.mind.replies.reply_json import fields_of, plain_name
from engine.mind.screening import written_in
from engine.state.records import Attempt, Input, InputKind, Reply
from engine.store.history.archive import Archive
from engine.store.writer import Store
from engine.text.language import is_plainly_not_in

MOST_ATTEMPTS = 2
SPOKEN_FIELDS = ("words", "thought", "answer", "subtitle")
WRITTEN_FIELDS = ("diary", "why_first")
"""Further fields that a viewer reads, and that must so be in the town's language."""
NAMELESS = Voices()
_TASKS: dict[str, Task] = {"in_english": "reading", "words": "wording", "diary": "wording"}
"""What a reply mostly is, by its first field."""
_JOURNALLED_AS: dict[str, InputKind] = {"timeout": "timeout", "cap": "cap"}


@dataclass(frozen=True)
class Consultation:
    attempt: Attempt
    journal: Input
    answer: Answer | None = None
    worth_retrying: bool = False


def request_for(
    context: Context, form: Form, earlier: list[Attempt], own_model: str | None, priority: Priority = Priority.RESIDENT
) -> Request:
    """A second try is always held to the whole schema, and is told every field's choices."""
    user = context.user + (f"\n\n{render('retry.j2', fault=earlier[-1].fault)}" if earlier else "")
    digest = hashlib.sha256(f"{context.system}\n{context.user}".encode(errors="replace")).hexdigest()
    seed = int(digest[:7], 16) + len(earlier)
    key = f"{digest[:24]}.{len(earlier) + 1}"
    schema = form.schema()
    optional = tuple(name for name in schema["properties"] if name not in schema.get("required", [name]))
    task = _TASKS.get(plain_name(next(iter(schema["properties"]), "")), "choosing")
    return Request(
        context.system,
        user,
        schema | {"required": list(schema["properties"])},
        form.max_tokens,
        seed,
        own_model,
        priority,
        key=key,
        resident=context.resident,
        opening=context.opening,
        lasting=context.sections.get("day", ""),
        task="rewording" if earlier and task == "wording" else task,
        may_leave_out=() if earlier else optional,
    )


async def consult(
    models: Switchboard, store: Store, tick: int, turn: int, form: Form, request: Request, voices: Voices = NAMELESS
) -> Consultation | None:
    """Asks a model once, and reads its reply. Returns None if the town went offline meanwhile."""
    key = request.key
    reply = recorded = store.archive.reply(key)
    if reply is None:
        try:
            reply = await _inherited(models, store, request) or await models.ask(request)
        except Failure as failure:
            data = {"key": key, "cause": str(failure), "of_the_prompt": failure.kind == "prompt"}
            noted = Input(_JOURNALLED_AS.get(failure.kind, "failure"), data, turn)
            return Consultation(Attempt(key=None, fault=str(failure)), noted)
        if reply is None:
            return None
        store.record_reply(key, tick, reply)
    try:
        outcome = Consultation(Attempt(key=key), Input("reply", {"key": key}, turn), read(form, reply, voices))
    except Invalid as invalid:
        noted = Input("reply", {"key": key, "invalid": str(invalid)}, turn)
        outcome = Consultation(Attempt(key=key, fault=str(invalid)), noted, worth_retrying=not reply.filtered)
    if recorded is None:
        models.judge(request, reply, outcome.attempt.fault)
    return outcome


def read_recorded(archive: Archive, form: Form, request: Request) -> tuple[Answer | None, Attempt | None]:
    """The answer that this prompt has had, with no call. If the reply was of no use, it gives that attempt instead."""
    if (reply := archive.reply(request.key)) is None:
        return None, None
    try:
        return read(form, reply, NAMELESS), None
    except Invalid as invalid:
        return None, Attempt(key=request.key, fault=str(invalid))


def read(form: Form, reply: Reply, voices: Voices) -> Answer:
    """Every form is given a clean object: in a spoken field, only the speaker's own words."""
    fields = fields_of(reply)
    for name in SPOKEN_FIELDS:
        if isinstance(said := fields.get(name), str):
            fields[name] = own_words(said, voices)
    _check_language(fields, voices)
    answer = form.read(reply.model_copy(update={"text": json.dumps(fields), "cut_off": False}))
    return replace(answer, written=written_in(fields, form.schema()))


def _check_language(fields: dict[str, Any], voices: Voices) -> None:
    """Raises `Invalid` if the speaker plainly speaks another language. A subtitle that is not English is dropped."""
    if not voices.language:
        return
    for name, said in fields.items():
        if isinstance(said, str) and name.startswith("subtitle"):
            fields[name] = "" if is_plainly_not_in(said, "english", voices.others) else said
        elif name in (*SPOKEN_FIELDS, *WRITTEN_FIELDS) and is_plainly_not_in(str(said), voices.language, voices.others):
            raise Invalid(f'"{name}" was not in {voices.language.title()}')


async def _inherited(models: Switchboard, store: Store, request: Request) -> Reply | None:
    """The reply that this prompt got in the town that this one was forked from, if the model is the same."""
    reply = store.archive.reply(request.key, inherited=True)
    if reply and (backend := await models.backend_for(request.backend)) and backend.model == reply.model:
        return reply.model_copy(update={"reused": True})
    return None
