"""Asking a backend with no town."""

import asyncio

from engine.llm.request import Request
from mohalla.settings import connect
from tests.model_server import Answer

SCHEMA = {"type": "object", "properties": {"words": {"type": "string"}}, "required": ["words"]}


def refusal(status, message, **fields):
    return Answer(status=status, body={"error": {"message": message, **fields}})


def ask(provider, *residents, **options):
    """What each resident in turn gets, a reply or a failure, and the switchboard."""

    async def asking():
        models, results = await connect(provider, lambda notice: None), []
        for resident in residents or ["asha"]:
            request = Request(f"You are {resident}.", "Well?", SCHEMA, 50, resident=resident, **options)
            results += await asyncio.gather(models.ask(request), return_exceptions=True)
        return *results, models

    return asyncio.run(asking())
