"""The gain from several model servers: loopback ones, each giving one canned reply at a time after a fixed wait."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

from benchmarks.bench import scratch
from mohalla import Town, new_town
from mohalla.settings import load_settings

LATENCY_SECONDS, TICKS = 0.4, 4


class Canned(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._send({"models": [{"name": "canned"}]})

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        fields = asked.get("format", {}).get("properties", {})
        time.sleep(LATENCY_SECONDS if fields else 0)
        words = f"It is number {asked.get('options', {}).get('seed')}."
        reply = {name: spec["enum"][0] if "enum" in spec else words for name, spec in fields.items()}
        self._send({"model": "canned", "message": {"role": "assistant", "content": json.dumps(reply)}, "done": True})

    def _send(self, payload: object) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(payload).encode())

    def handle(self) -> None:
        # The narrator hangs up when a resident needs the server.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Quiet."""


def seconds_a_tick(residents: int, count: int) -> tuple[float, int]:
    with scratch() as folder, ExitStack() as running:
        servers = [running.enter_context(HTTPServer(("127.0.0.1", 0), Canned)) for _ in range(count)]
        for server in servers:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            running.callback(server.shutdown)
        addresses = ",".join(f"127.0.0.1:{server.server_port}" for server in servers)
        settings = load_settings(llm_primary="ollama", ollama_base_url=addresses, ollama_model="canned", llm_parallel=1)
        with Town(new_town(folder / "town", residents=residents), settings=settings) as town:
            town.run(1)
            began, calls = time.monotonic(), town.store.usage.calls
            town.run(TICKS)
            return (time.monotonic() - began) / TICKS, town.store.usage.calls - calls


def run() -> Iterator[str]:
    for residents in (10, 50):
        alone = 0.0
        for count in (1, 2, 4):
            seconds, calls = seconds_a_tick(residents, count)
            alone = alone or seconds
            yield f"{residents} people on {count}: {seconds:.2f} s a tick, {calls} calls: {alone / seconds:.1f} times"
