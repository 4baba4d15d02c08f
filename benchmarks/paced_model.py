"""A loopback stand-in for a laptop's model. It speaks Ollama's protocol, and takes as long as a real one would.

python -m benchmarks.paced_model [--port N] [--warm N]      Then set OLLAMA_BASE_URL to the address that it prints.

Its replies fit any schema and mean nothing: each word is drawn from the prompt.
"""

import argparse
import json
import re
import select
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from os.path import commonprefix
from random import Random
from typing import Any, Self

CHARACTERS_A_TOKEN = 3.7
SHARE_OF_A_LIMIT = 0.65
"""How much of a string's maxLength a reply fills."""
WORDS_A_SENTENCE = 11


@dataclass
class Totals:
    calls: int = 0
    prompt_tokens: int = 0
    evaluated_tokens: int = 0
    written_tokens: int = 0
    seconds: float = 0


class PacedModel(ThreadingHTTPServer):
    """Serves within a `with` block, one request at a time. `warm` is how many prompts its cache keeps."""

    daemon_threads = True

    def __init__(self, port: int = 0, *, reads: float = 300, writes: float = 25, warm: int = 1) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.settings = {"LLM_PRIMARY": "ollama", "OLLAMA_BASE_URL": f"http://127.0.0.1:{self.server_port}"}
        self.settings |= {"OLLAMA_MODEL": "paced", "LLM_KEEPS_PROMPTS": str(warm > 1)}
        self.totals, self.busy = Totals(), threading.Lock()
        self._reads, self._writes, self._warm = reads, writes, warm
        self._cached: list[str] = []

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *details: object) -> None:
        self.shutdown()
        self.server_close()

    def begin(self, system: str, prompt: str, reply: str) -> float:
        """Counts a call, and returns the seconds that it takes. A prompt replaces the last with the same `system`."""
        known = max((len(commonprefix([prompt, old])) for old in self._cached), default=0)  # noqa: RUF071
        self._cached = [*(old for old in self._cached if not old.startswith(system)), prompt][-self._warm :]
        evaluated, written = _tokens(prompt[known:]), _tokens(reply)
        seconds, totals = evaluated / self._reads + written / self._writes, self.totals
        totals.calls += 1
        totals.prompt_tokens += _tokens(prompt)
        totals.evaluated_tokens += evaluated
        totals.written_tokens += written
        totals.seconds += seconds
        return seconds


class _Handler(BaseHTTPRequestHandler):
    server: PacedModel

    def do_GET(self) -> None:
        self._send({"models": [{"name": "paced"}]})

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "messages" not in asked:
            self._send({})
            return
        texts = [message["content"] for message in asked["messages"]]
        prompt, schema = "\n".join(texts), asked.get("format") or {}
        words = sorted(set(re.findall(r"\b[a-z]{2,}\b", prompt))) or ["well", "then"]
        reply = json.dumps(_fitting(schema, words, Random(prompt)), ensure_ascii=False)
        with self.server.busy:
            if self._hangs_up_within(0) or self._hangs_up_within(self.server.begin(texts[0], prompt, reply)):
                return
        counts = {"prompt_eval_count": _tokens(prompt), "eval_count": _tokens(reply)}
        message = {"role": "assistant", "content": reply}
        self._send({"model": "paced", "message": message, "done": True, "done_reason": "stop", **counts})

    def _hangs_up_within(self, seconds: float) -> bool:
        """As with Ollama, that ends the work."""
        return bool(select.select([self.connection], [], [], seconds)[0])

    def _send(self, payload: object) -> None:
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(payload).encode() + b"\n")

    def log_message(self, format: str, *args: object) -> None:
        """Quiet."""


def _tokens(text: str) -> int:
    return round(len(text) / CHARACTERS_A_TOKEN)


def _fitting(schema: dict[str, Any], words: list[str], luck: Random) -> Any:
    if "enum" in schema:
        return luck.choice(schema["enum"])
    if "anyOf" in schema:
        return _fitting(luck.choice(schema["anyOf"]), words, luck)
    match schema.get("type"):
        case "object":
            return {name: _fitting(field, words, luck) for name, field in schema.get("properties", {}).items()}
        case "array":
            count = min(max(schema.get("minItems", 0), 2), schema.get("maxItems", 2))
            return [_fitting(schema.get("items", {}), words, luck) for _ in range(count)]
        case "integer" | "number":
            return schema.get("minimum", min(1, schema.get("maximum", 1)))
        case "boolean":
            return False
        case "null":
            return None
    limit, text = schema.get("maxLength", 120), ""
    length = max(schema.get("minLength", 0), int(limit * SHARE_OF_A_LIMIT))
    while len(text) < length:
        text += " ".join(luck.choices(words, k=WORDS_A_SENTENCE)).capitalize() + ". "
    return f"{text[:length].rstrip('. ')}."[:limit]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--warm", type=int, default=1)
    options = parser.parse_args()
    with PacedModel(options.port, warm=options.warm) as model, suppress(KeyboardInterrupt):
        print(model.settings["OLLAMA_BASE_URL"], flush=True)
        threading.Event().wait()
