"""Keeps the prompts that the embedded model has read: in its slots, in memory, and on disk for the next run."""

import hashlib
import secrets
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import httpx

MOST_BYTES_ON_DISK = 2**30


class Slots:
    """Gives a prompt the slot in which its like was last read. Otherwise it gets the one that has been idle longest.

    llama.cpp then swaps what that slot held out to memory, and this prompt's last reading in.
    """

    def __init__(self, count: int) -> None:
        self._holding = dict.fromkeys(range(count), "")
        self._busy, self._lock = Counter[int](), threading.Lock()

    def __len__(self) -> int:
        return len(self._holding)

    @contextmanager
    def take(self, opening: str) -> Iterator[tuple[int, bool]]:
        """Gives a slot, and whether it holds that opening already."""
        with self._lock:
            slot = min(self._holding, key=lambda it: (self._busy[it], self._holding[it] != opening))
            is_held = self._holding.pop(slot) == opening
            self._holding[slot] = opening
            self._busy[slot] += 1
        try:
            yield slot, is_held
        finally:
            with self._lock:
                self._busy[slot] -= 1


class SavedOpenings:
    """The model's reading of each prompt's opening, which is the rules and a soul, as a file in `folder`.

    `model` tells one build of llama.cpp and one file of weights from any other.
    """

    def __init__(self, address: str, key: str, folder: Path, model: str) -> None:
        headers = {"Authorization": f"Bearer {key}"}
        self._server = httpx.Client(base_url=address, headers=headers, timeout=None, trust_env=False)
        self._folder, self._model, self._seen = folder, model, dict[str, threading.Lock]()

    def bring(self, opening: str, request: dict[str, Any]) -> int:
        """Puts the reading of an opening in the slot of a `request`, and saves it if it is new.

        A resident's is brought only once, since memory then has more of their prompt. Rules that stand alone may be
        wanted in several slots at once. Returns how many tokens had to be read. A failure only costs time.
        """
        if opening in self._seen and opening != request["messages"][0]["content"]:
            return 0
        read = 0
        with self._seen.setdefault(opening, threading.Lock()), suppress(httpx.HTTPError, OSError):
            if not (tokens := self._tokens(opening, request)):
                return 0
            slot, name = request["id_slot"], hashlib.sha256(f"{self._model}{tokens}".encode()).hexdigest()[:32]
            # A damaged file would abort the program, so each has its checksum in its name.
            whole = (file for file in self._folder.glob(f"{name}.*") if file.suffix == _checksum(file))
            if not any(self._restore(slot, file, tokens) for file in whole):
                read = self._read(slot, tokens)
                self._save(slot, name)
        return read

    def _tokens(self, opening: str, request: dict[str, Any]) -> list[int]:
        """The tokens of the prompt up to the end of its opening."""
        asked = {name: request[name] for name in ("messages", "chat_template_kwargs")}
        prompt = self._post("/apply-template", **asked)["prompt"]
        before, found, _ = prompt.partition(opening)
        texts = (prompt, before + found if found else "")
        whole, start = (self._post("/tokenize", content=text, add_special=True)["tokens"] for text in texts)
        return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(whole, start, strict=False))]

    def _restore(self, slot: int, file: Path, tokens: list[int]) -> bool:
        # Reading one token swaps out whatever the slot held, which restoring would overwrite.
        self._read(slot, tokens[:1])
        file.touch()
        return self._server.post(f"/slots/{slot}?action=restore", json={"filename": file.name}).is_success

    def _read(self, slot: int, tokens: list[int]) -> int:
        return int(self._post("/completion", prompt=tokens, n_predict=0, id_slot=slot)["timings"]["prompt_n"])

    def _post(self, path: str, **body: Any) -> Any:
        return self._server.post(path, json=body).raise_for_status().json()

    def _save(self, slot: int, name: str) -> None:
        """Saves a slot, and drops the files that have gone longest unused if there are too many."""
        new, kept = self._folder / f"{name}.{secrets.token_hex(4)}", 0
        self._post(f"/slots/{slot}?action=save", filename=new.name)
        new.replace(new.with_suffix(_checksum(new)))
        for file in sorted(self._folder.iterdir(), key=lambda it: -it.stat().st_mtime):
            if (kept := kept + file.stat().st_size) > MOST_BYTES_ON_DISK:
                file.unlink()


def _checksum(file: Path) -> str:
    """The checksum of a file, as a suffix for its name."""
    with file.open("rb") as contents:
        return f".{hashlib.file_digest(contents, 'sha256').hexdigest()[:16]}"
