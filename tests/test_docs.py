"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import tomllib

import pytest

from engine.director.threads import Pattern
from mohalla import new_town
from tests.support import ROOT, cli, events, live

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert found
    return found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_real_files_and_headings(page):
    for file, _, heading in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", page.read_text("utf-8"))):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", ["making-a-town.md", "society.md", "meetings.md", "lab.md", "data.md", "rulesets.md"])
def test_the_commands_run(page, tmp_path):
    if page != "making-a-town.md":
        new_town(tmp_path / "my-town")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    # These two have tests of their own.
    for line in (line for line in lines if "--premise" not in line and " experiment " not in line):
        result = cli(*shlex.split(line, comments=True)[1:])
        assert result.status == 0, (line, result.err)


@pytest.mark.parametrize("page", ["record.md", "lab.md", "data.md"])
def test_the_python_runs(page, capsys):
    exec(blocks(page, "python")[0], {})
    assert capsys.readouterr().out


def test_the_files_make_a_town(tmp_path):
    town_map, calendar = blocks("making-a-town.md", "json")
    blank = new_town(tmp_path / "blank", "blank")
    for name, soul in zip(("ann", "ben"), blocks("making-a-town.md", "markdown"), strict=True):
        (blank / "agents" / name).mkdir()
        (blank / "agents" / name / "soul.md").write_text(soul, encoding="utf-8")
    (blank / "world/town.toml").write_text(blocks("making-a-town.md", "toml")[0], encoding="utf-8")
    checked = cli("check", "--town", blank)
    assert (checked.status, "agents/" in checked.out) == (0, False), checked.out
    for file, text in {"world/map.json": town_map, "world/events.json": calendar, "agents/a/soul.md": "A."}.items():
        (tmp_path / "own" / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "own" / file).write_text(text, encoding="utf-8")
    live(tmp_path / "own", ticks=30)
    assert events(tmp_path / "own", "ate")[0].text == "A had soup at Corner Cafe."


def test_the_thread_is_a_valid_pattern():
    (pattern,) = tomllib.loads(blocks("director.md", "toml")[0]).values()
    assert Pattern.model_validate(pattern).cast == ["sleeper"]
