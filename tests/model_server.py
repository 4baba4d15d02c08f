"""A loopback server that speaks each provider's wire format, so that the real litellm is what gets tested."""

import hashlib
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from engine.mind.replies.reply_json import plain_name

NOTE_OPENING, IF_THEY_APPLY = "Reply with one JSON object", "only those that apply of:"


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    system: str
    user: str
    schema: dict
    note: str = ""
    """What follows `user` to describe the reply."""
    held_to: dict | None = None
    """The schema exactly as it was sent."""

    @property
    def optional(self):
        """The fields that the note only names, since a reply may leave them out."""
        return re.findall(r"\w+", self.note.partition(IF_THEY_APPLY)[2])

    @property
    def prompt(self):
        return f"{self.system}\n\n{self.user}"

    @property
    def kind(self):
        fields = set(map(plain_name, self.schema["properties"]))
        kinds = {"words": "speak", "thought": "act", "diary": "night", "answer": "interview", "line": "narration"}
        kinds |= {"speaker": "chair", "decision": "summary", "verdict": "referee"}
        kinds |= {"story": "chronicle", "is_true": "fact check"}
        kinds |= {"age_words": "soul", "relation": "relation", "steps": "goal", "in_english": "screen"}
        kinds |= {"choice": "advice"} if fields == {"choice"} else {}
        return next((kind for name, kind in kinds.items() if name in fields), "planning")

    @property
    def is_a_reminder(self):
        """Whether it asks again for a line whose words left something out."""
        return "must name this outright" in self.user

    @property
    def resident(self):
        return self.system.partition("Your name is ")[2].partition(".")[0]

    @property
    def menu(self):
        only = re.findall(r"In the first you (.*), in plain words", self.user)
        return self.labels("choice") if "choice" in self.schema["properties"] else only

    def labels(self, field):
        advice = "".join(re.findall(r"advise (.+?) as a wise friend", self.user))
        return [label.removeprefix(f"{advice} should ") for label in self.schema["properties"][field]["enum"]]

    @property
    def number(self):
        """The same for the same prompt."""
        return int(hashlib.sha256(self.prompt.encode()).hexdigest()[:8], 16)


@dataclass
class Answer:
    content: str | None = None
    status: int = 200
    finish: str = "stop"
    delay: float = 0
    headers: dict = field(default_factory=dict)
    halfway: threading.Event | None = None
    """A stream waits for it with half sent."""
    thinking: str | None = None
    more: dict = field(default_factory=dict)
    """Fields of the body to replace."""
    usage: dict = field(default_factory=dict)
    body: object = None
    """The whole of it, in place of one in the provider's format."""


HANG_UP = Answer(status=0)


UNEVENTFUL = {
    "verdict": "fails",
    "effects": "",
    "relation": "neighbour",
    "gives_up": "none",
    "to": "none",
    "then_see": "none",
    "where": "none",
    "as_offered": "",
    "lives_at": "none",
    "category": "other",
    "new_want": "",
    "next_month_I_want_to": "",
    "vow": "",
}
UNEVENTFUL |= dict.fromkeys(("stage", "pronoun", "works_at"), "not said") | dict.fromkeys(
    ("quality", "second_quality"), "none"
)


def valid(call, **fields):
    """A reply that fits the schema and depends on the prompt alone."""
    reply, fields = {}, {name: it for name, it in UNEVENTFUL.items() if name not in call.optional} | fields
    for name, spec in call.schema["properties"].items():
        words = f"This is my {plain_name(name)} number {call.number}."
        if "enum" in spec:
            reply[name] = spec["enum"][call.number % len(spec["enum"])]
        elif spec["type"].lower() == "boolean":
            reply[name] = False
        elif spec["type"].lower() in ("integer", "number"):
            reply[name] = 0
        else:
            reply[name] = words
    chosen = json.dumps([fields.get(name, it) for name, it in reply.items()])
    blanks = [name for name in ("about", "deed") if name in call.optional and f"<{name}>" in chosen]
    reply |= {name: f"This is my {name} number {call.number}." for name in blanks}
    names = [*reply, *call.optional]
    return Answer(
        json.dumps(reply | {name: fields[it] for name in names for it in (plain_name(name), name) if it in fields})
    )


def schema_in(user, note):
    """The form of the reply, as a model that is sent no schema would make it out."""
    last_list = ["", *re.findall(r"(?:^- .+\n?)+", user, re.MULTILINE)][-1]
    menu, fields = re.findall(r"^- (.*)", last_list, re.MULTILINE), {}
    for name, told in re.findall(r'^"(\w+)": (.*)', note, re.MULTILINE):
        kinds = {"true or false": "boolean", "a whole number": "integer", "a number": "number", "": "string"}
        fields[name] = {"type": next(kind for words, kind in kinds.items() if told.startswith(words))}
        if told.startswith("one of"):
            fields[name]["enum"] = json.loads(told[7:]) if told.endswith("]") else menu
        elif told.startswith("as for"):
            fields[name] = fields[json.loads(told[7:])]
    return {"properties": fields}


def call_of(path, headers, body, system, user, held_to):
    """A hosted model's schema has no choices in it, so they are read from the prompt."""
    user, _, note = user.partition(f"\n\n{NOTE_OPENING}")
    told = schema_in(user, note)["properties"]
    fields = {
        name: told.get(name, {}) | field for name, field in (held_to or {"properties": told})["properties"].items()
    }
    return Call(path, headers, body, system, user, (held_to or {}) | {"properties": fields}, note, held_to)


def all_in(words):
    """Answers with these words in every free field, after a few of its own, since a parrot is refused."""

    def answer(call):
        fields = call.schema["properties"].items()
        free = [name for name, spec in fields if spec["type"].lower() == "string" and "enum" not in spec]
        return valid(call, **dict.fromkeys(free, f"No {call.number % 10_000}. {words}"))

    return answer


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = valid
        self.calls = []
        self.installed = [{"name": "tiny:1b", "details": {"family": "llama", "parameter_size": "1B"}}]
        self.listing_status = 200
        self.strays = lambda path: None
        """The Answer to a GET of a path that this server does not know."""
        self.looks = []
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def of_kind(self, *kinds):
        return [call for call in self.calls if call.kind in kinds]

    def handle_error(self, request, client_address):
        """A client that has timed out hangs up."""


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        self.server.looks.append(f"{self.path} {self.headers}")
        if stray := self.server.strays(self.path):
            return self.send(stray.status, stray.body)
        return self.send(self.server.listing_status, {"models": self.server.installed, "data": []})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.endswith("/api/show"):
            return self.send(200, {"template": "", "model_info": {}})
        call, server = self.read_call(body), self.server
        with server.lock:
            server.calls.append(call)
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        answer = server.answer(call)
        time.sleep(answer.delay)
        with server.lock:
            server.in_flight -= 1
        if answer is HANG_UP:
            return None
        if answer.body is not None:
            return self.send(answer.status, answer.body, answer.headers)
        if answer.status != 200:
            error = answer.content or "it went wrong"
            payload = {"error": error if "format" in body else {"message": error, "code": answer.status}}
            return self.send(answer.status, payload, answer.headers)
        if body.get("stream") and "format" not in body:
            return self.stream(answer)
        return self.send(200, self.payload(call, answer) | answer.more)

    def read_call(self, body):
        headers = {name.lower(): value for name, value in self.headers.items()}
        if "contents" in body:
            config = body["generationConfig"]
            schema = next((value for key, value in config.items() if "schema" in key.lower()), None)
            system = (body.get("system_instruction") or body["systemInstruction"])["parts"][0]["text"]
            return call_of(self.path, headers, body, system, body["contents"][0]["parts"][0]["text"], schema)
        system, user = (message["content"] for message in body["messages"])
        system, user = (it if isinstance(it, str) else "".join(part["text"] for part in it) for it in (system, user))
        held_to = body.get("format") or body.get("response_format", {}).get("json_schema", {}).get("schema")
        return call_of(self.path, headers, body, system, user, None if held_to == "json" else held_to)

    def payload(self, call, answer):
        prompt, completion = len(call.prompt) // 4, len(answer.content or "") // 4
        message = {"role": "assistant", "content": answer.content}
        if answer.thinking:
            message["thinking" if "format" in call.body else "reasoning_content"] = answer.thinking
        if "contents" in call.body:
            content = {"role": "model", "parts": [{"text": answer.content}]}
            usage = {
                "promptTokenCount": prompt,
                "candidatesTokenCount": completion,
                "totalTokenCount": prompt + completion,
            }
            return {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}
        if "format" in call.body:
            counts = {"prompt_eval_count": prompt, "eval_count": completion}
            return {"model": "tiny", "message": message, "done": True, "done_reason": answer.finish, **counts}
        return {
            "id": "reply",
            "object": "chat.completion",
            "created": 1,
            "model": call.body.get("model", "tiny"),
            "choices": [{"index": 0, "message": message, "finish_reason": answer.finish}],
            "usage": {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
            | answer.usage,
        }

    def stream(self, answer):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        half = len(answer.content) // 2
        for piece, finish in ((answer.content[:half], None), (answer.content[half:], None), ("", "stop")):
            choice = {"index": 0, "delta": {"content": piece}, "finish_reason": finish}
            chunk = {
                "id": "reply",
                "object": "chat.completion.chunk",
                "created": 1,
                "model": "tiny",
                "choices": [choice],
            }
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
            if answer.halfway:
                answer.halfway.wait(90)
        if answer.usage:
            self.wfile.write(f"data: {json.dumps(chunk | {'choices': [], 'usage': answer.usage})}\n\n".encode())
        self.wfile.write(b"data: [DONE]\n\n")

    def send(self, status, payload, headers=None):
        data = json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
