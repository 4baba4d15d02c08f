"""Runs llama.cpp in this process, as a litellm provider."""

import asyncio
import atexit
import os
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

import litellm
from litellm.llms.custom_llm import CustomLLM, CustomLLMError

from engine.llm.backends.machine import graphics_card
from engine.llm.calls.prompt_cache import SavedOpenings, Slots
from engine.llm.request import Failure
from engine.llm.settings import ModelSettings

_PASSED_ON = ("max_tokens", "temperature", "seed", "repeat_penalty", "repeat_last_n")
_ON_ONE_LINE = {"x-guidance": {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}}
"""A model that may indent its JSON spends a third of a short reply on that, and sometimes cannot stop."""
SAME_RESIDENT_SHARE = 0.6
"""A slot's prompt is swapped out unless it has this much of the new one, which the shared rules do not come to."""
_ERROR_LOGS_ONLY = 0
LONGEST_WAIT_AT_EXIT_SECONDS = 20


class _Loaded(NamedTuple):
    server: Any
    slots: Slots
    settings: ModelSettings
    saved: SavedOpenings | None


class EmbeddedModel(CustomLLM):  # type: ignore[misc]
    """Holds each loaded file for the life of the process, since two towns may share it."""

    def __init__(self) -> None:
        super().__init__()
        self._loaded: dict[str, _Loaded] = {}
        self._loading = threading.Lock()
        self._generating: WeakSet[threading.Thread] = WeakSet()

    def let_replies_end(self) -> None:
        """A cancelled reply stops at its next token. If Python had ended by then, the process would abort."""
        for thread in list(self._generating):
            thread.join(LONGEST_WAIT_AT_EXIT_SECONDS)

    def load(self, path: str, settings: ModelSettings, slots: int) -> int:
        """Loads the file, unless it is loaded with enough context. Returns how many replies it decodes together."""
        import xllamacpp

        with self._loading:
            if (loaded := self._loaded.get(path)) and loaded.settings.llm_context_tokens >= settings.llm_context_tokens:
                return len(loaded.slots)
            params = xllamacpp.CommonParams()
            params.model.path = path
            params.n_parallel, params.n_ctx = slots, slots * settings.llm_context_tokens
            params.slot_prompt_similarity = SAME_RESIDENT_SHARE
            # A saved prompt keeps only a sliding window's last cells. With `swa_full`, llama.cpp would rewind it past
            # them and read on with holes. Without, it goes back to a checkpoint, or to the start.
            params.swa_full = False
            # Copying idle slots would fill the cache with old prompts, and push out those of the quieter residents.
            params.cache_ram_mib, params.cache_idle_slots = settings.embedded_cache_mib, False
            params.slot_save_path = f"{(folder := settings.mohalla_home / 'prompts')}{os.sep}"
            # It also opens a loopback listener, which nobody else is to use.
            params.ui, params.api_keys = False, [secrets.token_hex(16)]
            params.verbosity, params.warmup = _ERROR_LOGS_ONLY, False
            if not graphics_card():
                # On a processor it slows the writing of a reply by more than it speeds the reading of a prompt.
                params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
            if settings.llm_threads:
                params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings.llm_threads
            try:
                server = xllamacpp.Server(params)
            except RuntimeError as error:
                fix = "Check EMBEDDED_MODEL, and that there is memory for it."
                raise Failure("setup", f"llama.cpp cannot load {path} ({error}). {fix}") from error
            saved = None
            with suppress(OSError):
                if settings.embedded_cache_mib:
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                    layout = f"{xllamacpp.__version__} {params.flash_attn_type} {slots}"
                    model = f"{layout} {path} {Path(path).stat().st_mtime_ns}"
                    saved = SavedOpenings(server.listening_address, params.api_keys[0], folder, model)
            self._loaded[path] = _Loaded(server, Slots(slots), settings, saved)
            return slots

    async def acompletion(self, *, api_base: str, messages: Any, optional_params: Any, **unused: Any) -> Any:
        chunks = [chunk async for chunk in self._generate(api_base, messages, optional_params)]
        message = {"role": "assistant", "content": "".join(chunk["text"] for chunk in chunks)}
        choice = {"index": 0, "message": message, "finish_reason": chunks[-1]["finish_reason"]}
        return litellm.ModelResponse(choices=[choice], usage=chunks[-1]["usage"])

    async def astreaming(
        self, *, api_base: str, messages: Any, optional_params: Any, **unused: Any
    ) -> AsyncIterator[Any]:
        async for chunk in self._generate(api_base, messages, optional_params):
            yield chunk

    async def _generate(self, path: str, messages: Any, options: dict[str, Any]) -> AsyncIterator[dict[str, Any]]:
        """Always streams, because only a stream can be told to stop."""
        from xllamacpp import json_schema_to_grammar

        request = {name: options[name] for name in _PASSED_ON if name in options}
        request["grammar"] = json_schema_to_grammar(options["response_format"]["json_schema"]["schema"] | _ON_ONE_LINE)
        request |= {"messages": messages, "stream": True, "stream_options": {"include_usage": True}}
        request["chat_template_kwargs"] = {"enable_thinking": False}
        loaded, opening = self._loaded[path], options["opening"]
        request["cache_prompt"] = loaded.settings.embedded_cache_mib > 0
        loop, arrivals, abandoned = asyncio.get_running_loop(), asyncio.Queue[Any](), threading.Event()

        def deliver(chunk: Any) -> bool:
            if not abandoned.is_set():
                loop.call_soon_threadsafe(arrivals.put_nowait, chunk)
            return abandoned.is_set()

        def generate() -> None:
            try:
                with loaded.slots.take(opening or messages[0]["content"]) as (request["id_slot"], is_held):
                    if opening and loaded.saved and not is_held:
                        deliver({"read_first": loaded.saved.bring(opening, request)})
                    if not abandoned.is_set():
                        loaded.server.handle_chat_completions(request, deliver)
            except Exception as error:
                deliver({"error": {"code": 500, "message": str(error)}})
            deliver(None)

        thread = threading.Thread(target=generate, daemon=True)
        thread.start()
        self._generating.add(thread)
        finish_reason, usage, read_first = "stop", None, 0
        try:
            while (arrived := await arrivals.get()) is not None:
                for chunk in arrived if isinstance(arrived, list) else [arrived]:
                    if error := chunk.get("error"):
                        raise CustomLLMError(error.get("code", 500), error.get("message", ""))
                    usage, read_first = chunk.get("usage") or usage, chunk.get("read_first", read_first)
                    for choice in chunk.get("choices", ()):
                        finish_reason = choice.get("finish_reason") or finish_reason
                        if text := choice["delta"].get("content"):
                            yield {"text": text, "is_finished": False, "finish_reason": "", "usage": None, "index": 0}
        finally:
            abandoned.set()
        if usage and (details := usage.get("prompt_tokens_details")):
            details["cached_tokens"] -= read_first
        yield {"text": "", "is_finished": True, "finish_reason": finish_reason, "usage": usage, "index": 0}


EMBEDDED = EmbeddedModel()
atexit.register(EMBEDDED.let_replies_end)
litellm.custom_provider_map.append({"provider": "embedded", "custom_handler": EMBEDDED})
