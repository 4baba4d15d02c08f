import gc
import os
import shutil

import pytest
from hypothesis import settings

from engine.mind.cycle import Minds
from engine.state.basics.world_lock import WorldLock
from mohalla import new_town
from mohalla.settings import Settings
from tests.model_server import ModelServer
from tests.support import live, unused_port

# As the program does. At the usual threshold, a seventh of the time goes on collecting garbage.
gc.set_threshold(50_000)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

AUDITED_UP_TO = 12


class AuditedLock(WorldLock):
    def __init__(self, world):
        super().__init__()
        self._world, self._left_as = world, world.model_dump_json()

    def __enter__(self):
        self.compare()
        super().__enter__()

    def __exit__(self, *details):
        self._left_as = self._world.model_dump_json()
        super().__exit__()

    def compare(self):
        assert self._world.model_dump_json() == self._left_as, "the world was changed outside its lock"


def isolate(patch, scratch, home):
    """No setting, key or cache of the user's is seen, and every address is a loopback port with nothing on it."""
    for name in (*map(str.upper, Settings.model_fields), "DISPLAY", "HF_HUB_CACHE", "HF_TOKEN"):
        patch.delenv(name, raising=False)
    nowhere = f"http://127.0.0.1:{unused_port()}"
    for name in ("OLLAMA_BASE_URL", "HF_ENDPOINT"):
        patch.setenv(name, nowhere)
    patch.setenv("HF_HOME", str(scratch / "hub"))
    patch.setenv("MOHALLA_HOME", str(home))
    patch.setenv("LLM_PRIMARY", "offline")
    patch.setenv("NO_PROXY", "127.0.0.1,localhost")
    (scratch / ".env").touch()
    patch.setenv("MOHALLA_ENV_FILE", str(scratch / ".env"))
    patch.chdir(scratch)


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """One home for the art's cache, which is slow to fill. The workers share the cache."""
    scratch = tmp_path_factory.mktemp("session")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REAL_MODEL", os.environ.get("OLLAMA_MODEL", ""))
        patch.setenv("REAL_OLLAMA", os.environ.get("OLLAMA_BASE_URL", ""))
        patch.setenv("REAL_GGUF", os.environ.get("EMBEDDED_MODEL", ""))
        isolate(patch, scratch, scratch / "home")
        if "PYTEST_XDIST_WORKER" in os.environ:
            (art := tmp_path_factory.getbasetemp().parent / "art").mkdir(exist_ok=True)
            (scratch / "home/cache").mkdir(parents=True)
            (scratch / "home/cache/art").symlink_to(art)
        yield scratch / "home"


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, shared_home):
    isolate(monkeypatch, tmp_path, shared_home)
    (shared_home / "spending.db").unlink(missing_ok=True)


@pytest.fixture
def town(tmp_path):
    """A fresh Gurgaon that has not begun."""
    return new_town(tmp_path / "town")


@pytest.fixture(scope="session")
def _three_days(tmp_path_factory, shared_home):
    folder = new_town(tmp_path_factory.mktemp("lived") / "town")
    live(folder, days=3)
    return folder


@pytest.fixture
def lived(_three_days, tmp_path):
    """Gurgaon after three days on instinct."""
    return shutil.copytree(_three_days, tmp_path / "lived")


@pytest.fixture
def model(monkeypatch):
    """A loopback model server, set up as `ollama` (the primary) and as `openai`."""
    server = ModelServer()
    for name, value in {
        "LLM_PRIMARY": "ollama",
        "OLLAMA_BASE_URL": server.url,
        "OPENAI_BASE_URL": f"{server.url}/v1",
        "OPENAI_API_KEY": "sk-test-never-shown",
        "LLM_RETRY_SECONDS": "0.3",
    }.items():
        monkeypatch.setenv(name, value)
    yield server
    server.stop()


@pytest.fixture
def hosted(model, monkeypatch):
    """The same server, set up as every hosted provider too."""
    for provider, path in (("GEMINI", "/v1beta"), ("OPENROUTER", "/api/v1")):
        monkeypatch.setenv(f"{provider}_BASE_URL", model.url + path)
    for provider in ("GEMINI", "OPENROUTER", "AZURE_OPENAI"):
        monkeypatch.setenv(f"{provider}_API_KEY", os.environ["OPENAI_API_KEY"])
    monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", model.url)
    monkeypatch.setenv("AZURE_OPENAI_DEPLOYMENT", "mine")
    return model


@pytest.fixture(autouse=True)
def writes_need_the_lock(monkeypatch):
    """Fails a test in which a wave's thinking changes the world, by any means, while its lock is free."""
    run_wave = Minds.run_wave

    async def audited(minds, called, tick, *rest):
        if all(summons.by_habit for summons in called) or len(tick.world.residents) > AUDITED_UP_TO:
            await run_wave(minds, called, tick, *rest)
            return
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(vars(tick.world), "lock", audit := AuditedLock(tick.world))
            await run_wave(minds, called, tick, *rest)
            audit.compare()

    monkeypatch.setattr(Minds, "run_wave", audited)


@pytest.fixture
def capable(model, monkeypatch):
    """The model is trusted as a hosted one is: it plays in free mode, writes its own notes, and narrates."""
    monkeypatch.setenv("LLM_FREEDOM", "free")
