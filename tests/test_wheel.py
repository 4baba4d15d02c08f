"""A built wheel gives a `mohalla` command that needs no checkout."""

import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import httpx
import pytest

from tests.support import ROOT, OnAir, next_of, watch


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    """In an environment of its own, that borrows this one's libraries but lacks Arcade and xllamacpp."""
    scratch = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", scratch], cwd=ROOT, check=True)
    venv.create(scratch / "env", symlinks=True)
    (libraries := scratch / "libraries").mkdir()
    for library in Path(site.getsitepackages()[0]).iterdir():
        if not library.name.startswith(("arcade", "pyglet", "pymunk", "xllamacpp", "mohalla")):
            (libraries / library.name).symlink_to(library)
    own = Path(sysconfig.get_path("purelib", "venv", {"base": str(scratch / "env")}))
    (own / "borrowed.pth").write_text(str(libraries))
    install = ["-m", "pip", "install", "--quiet", "--no-index", "--no-deps", *scratch.glob("*.whl")]
    subprocess.run([scratch / "env/bin/python", *install], check=True)
    return scratch / "env/bin/mohalla"


def run(command, *arguments):
    done = subprocess.run([command, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_it_makes_a_town_says_where_and_serves_it_with_no_arcade(command, shared_home, tmp_path):
    (tmp_path / ".env").unlink()
    with OnAir(None, "--llm", "auto", program=[command], env={"DISPLAY": ":nowhere"}) as air:
        assert f"Made a town in {shared_home / 'gurgaon'}\n" in air.output
        air.says("Arcade is not installed.*Serving the page")
        assert "xllamacpp" in air.get("/api/health").json()["problem"]
        air.reaches(1)
        assert "main.js" in air.get("/").text
        with watch(air) as connection:
            key = next_of("atlas", connection)["key"]
        for path in ("/static/tv/television.js", "/font/bold.ttf", f"/art/{key}/ground.png"):
            assert air.get(path).status_code == httpx.codes.OK
        assert air.interrupt() == 0
    assert f"The town is in {shared_home / 'gurgaon'}\n" in run(command, "log")
    assert (shared_home / "gurgaon/agents/rohan/diary.md").exists()


@pytest.mark.parametrize("source", [path.name for path in ROOT.glob("towns/*")])
def test_every_ready_made_town_is_in_it(command, source):
    run(command, "new", "town", "--from", source, *["--residents", 2] * (source == "blank"))
    assert "(tick 2)" in run(command, "--town", "town", "--headless", "--ticks", 2)


def test_it_holds_every_file_of_the_program_and_no_history(command):
    installed = next(command.parent.parent.glob("lib/*/site-packages"))
    wanted = [path for part in ("engine", "viewer", "hardware") for path in (ROOT / part).rglob("*.*")]
    missing = [path for path in wanted if path.suffix != ".pyc" and not (installed / path.relative_to(ROOT)).exists()]
    assert missing == []
    carried = {path.name for path in (installed / "mohalla/towns").rglob("*.*")}
    assert carried == {"soul.md", "town.toml", "map.json", "events.json", "lives.toml"}
