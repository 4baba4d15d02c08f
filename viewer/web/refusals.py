"""Turns any error in a request into a response that explains it in a sentence."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from engine.errors import TownError
from engine.text import as_sentence, one_line, printable, shorten

MOST_DEPTH, MOST_PROBLEMS_TOLD, LONGEST_FIELD_NAME = 20, 3, 80
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_SEND_JSON = "Send a JSON object in UTF-8, with Content-Type: application/json"
Problem = Mapping[str, Any]
"""One validation error in pydantic's form: `type`, `loc`, `msg`, `input` and perhaps `ctx`."""


def answer_refusals(app: FastAPI) -> None:
    @app.exception_handler(TownError)
    async def not_found(request: Request, error: TownError) -> JSONResponse:
        return JSONResponse({"detail": printable(str(error))}, 404)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        return _unprocessable(list(error.errors()))

    @app.exception_handler(400)
    async def unreadable(request: Request, error: Exception) -> JSONResponse:
        """Handles FastAPI's error for bytes that are not text, a number of thousands of digits, or endless nesting."""
        return _unprocessable([{"type": "json_invalid", "loc": ("body",), "msg": "JSON decode error"}])


async def require_sound_json(request: Request) -> None:
    """Refuses values that Python parses but JSON does not allow, since they could be neither stored nor sent back."""
    try:
        body = json.loads(await request.body())
    except (ValueError, RecursionError):
        return  # Whatever reads the body next says why.
    if problem := next(_problems_in(body, ("body",)), None):
        raise RequestValidationError([problem])


def _problems_in(value: object, place: tuple[str | int, ...]) -> Iterator[Problem]:
    if len(place) > MOST_DEPTH:
        yield {"type": "too_deep", "loc": place[:2], "msg": f"Input should be nested at most {MOST_DEPTH} deep"}
    elif isinstance(value, float) and not math.isfinite(value):
        yield {"type": "finite_number", "loc": place, "msg": "Input should be a finite number"}
    elif isinstance(value, str) and _HALF_A_CHARACTER.search(value):
        yield {"type": "string_unicode", "loc": place, "msg": "Input holds half of a character, such as a cut emoji"}
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _problems_in(key, place)
            yield from _problems_in(inner, (*place, key))


def _unprocessable(problems: list[Problem]) -> JSONResponse:
    message = " ".join(_sentence(problem) for problem in problems[:MOST_PROBLEMS_TOLD])
    detail = [{"input": None} | {key: _sendable(value) for key, value in problem.items()} for problem in problems]
    return JSONResponse({"message": message, "detail": detail}, 422)


def _sentence(problem: Problem) -> str:
    if problem["type"] == "json_invalid" or isinstance(problem.get("input"), bytes):
        return f"The body cannot be read. {_SEND_JSON}."
    path = ".".join(map(str, problem["loc"][1:]))
    field = f'"{shorten(one_line(path), LONGEST_FIELD_NAME)}"' if path else "The body"
    why = one_line(problem["msg"]).removeprefix("Value error, ")
    if problem["type"] == "missing":
        return f"{field} is missing."
    about_it = re.match(r"(?:Input|String|Tuple|List) (.*)", why)
    return as_sentence(f"{field} {about_it[1]}" if about_it else f"{field}: {why[:1].lower()}{why[1:]}")


def _sendable(value: object) -> object:
    """Returns the value, or None if JSON cannot hold it, as with raw bytes or an exception."""
    try:
        return json.loads(json.dumps(value, allow_nan=False, ensure_ascii=False, default=lambda _: None).encode())
    except (ValueError, RecursionError):
        return None
