"""`device list`, `install` and `test`, and what they say when something is wrong."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
import serial
from serial.tools.list_ports_common import ListPortInfo

from engine.errors import TownError
from hardware import link, protocol
from hardware.cues import sounds
from hardware.install import firmware_files
from hardware.ports import open_port
from tests.fake_m5 import render
from tests.fake_m5.fixtures import board  # noqa: F401
from tests.fake_m5.rig import Board, raw_pty
from tests.support import cli, edit, unused_port

# ruff: noqa: F811 (pytest hands over the imported fixture by its name)

NOBODY = 65534


@pytest.fixture
def mute_port():
    master, slave = raw_pty()
    yield os.ttyname(slave)
    os.close(master)
    os.close(slave)


def fails_with(result, words):
    assert result.status != 0
    assert words in result.err and len(result.err.splitlines()) == 1, result.err


def listed_port(name, vid=None, pid=None):
    port = ListPortInfo(name, skip_link_detection=True)
    port.vid, port.pid = vid, pid
    return port


def test_list_puts_the_likely_port_first_and_opens_none(monkeypatch):
    ports = [listed_port("builtin"), listed_port("arduino", 0x2341, 0x43), listed_port("m5", 0x1A86, 0x55D4)]
    monkeypatch.setattr("hardware.ports.comports", lambda: ports)
    monkeypatch.setattr(serial.Serial, "open", lambda port: pytest.fail(f"it opened {port.name}"))
    out = cli("device", "list").out
    assert out.index("likely (CH9102)") < out.index("arduino") < out.index("unlikely")
    assert "builtin" not in out
    assert "mohalla device install --serial m5" in out
    ports.clear()
    assert "a cable that carries data" in cli("device", "list").out


def test_install_leaves_a_board_that_boots_into_the_firmware_and_keeps_its_owners_programs(tmp_path):
    with Board(tmp_path / "board") as board:
        (board.flash / "main.py").write_text("print('mine')")
        (board.flash / "main_before_mohalla.py").write_text("print('older')")
        result = cli("device", "install", "--serial", board.plug_in(at_prompt=True).port)
        assert result.status == 0, result.err
        assert "kept as /flash/main_before_mohalla_2.py" in result.out
        assert {file.name: file.read_text() for file in board.flash.iterdir()} == {
            "main_before_mohalla.py": "print('older')",
            "main_before_mohalla_2.py": "print('mine')",
            **{file.name: file.read_text() for file in firmware_files()},
        }
        assert board.log[:3] == [["NVS", "uiflow"], ["set_u8", "boot_option", 0], ["commit"]]
        assert board.dropped == 0
        board.reset()
        board.shows("Waiting for the town.")


def test_install_over_our_own_firmware_makes_no_backup(board):
    edit(board.flash / "main.py", "REST_MS = 15000, 10", "REST_MS = 15000, 20")
    result = cli("device", "install", "--serial", board.plug_in(at_prompt=True).port)
    assert "Installed." in result.out and "kept as" not in result.out
    assert {file.read_text() for file in board.flash.iterdir()} == {file.read_text() for file in firmware_files()}


def test_install_writes_nothing_to_a_board_without_uiflow(tmp_path):
    with Board(tmp_path / "board", has_uiflow=False) as board:
        (board.flash / "main.py").write_text("print('mine')")
        fails_with(cli("device", "install", "--serial", board.plug_in(at_prompt=True).port), "Burn UIFlow 2")
        assert sorted(file.name for file in board.flash.iterdir()) == ["main.py"]


def test_test_plays_every_face_sound_and_page_on_the_port_of_the_setting(board, monkeypatch):
    monkeypatch.setenv("SERIAL_PORT", board.plug_in().port)
    result = cli("device", "test", "--seconds", 0)
    assert result.status == 0, result.err
    assert result.out.startswith(f"M5GO is connected on {board.port}.")
    written = render.written(board.log)
    assert {*map(str.title, protocol.FACES), "1 of 3", "2 of 3", "3 of 3"} <= set(written)
    assert {notes[0][0] for notes in sounds().values()} <= set(render.tones(board.log))
    assert all(f"with the sound {name}" in result.out for name in sounds())


def test_test_names_the_line_that_an_old_firmware_refuses(board):
    edit(board.flash / "main.py", '"sick", ', "")
    fails_with(cli("device", "test", "--serial", board.plug_in().port, "--seconds", 0), 'refused "face|sick|')


def test_test_gives_up_on_a_mute_device(mute_port, monkeypatch):
    impatient = link.Timeouts(reply=0.1, silence=0.2)
    monkeypatch.setattr(link, "Timeouts", lambda: impatient)
    fails_with(cli("device", "test", "--serial", mute_port), "does not answer. Restart it, or run: mohalla device")


@pytest.mark.parametrize("command", ["install", "test"])
def test_a_port_that_will_not_open_gets_one_plain_message_with_the_mend(command, tmp_path, mute_port):
    fails_with(cli("device", command), "Pass --serial PORT, or set SERIAL_PORT")
    (tmp_path / "notes.txt").touch()
    with open_port(mute_port):
        for port, words in (
            (tmp_path / "ttyUSB9", "Plug the device in, or find its port with: mohalla device list"),
            (tmp_path / "notes.txt", "does not work as a serial port"),
            (mute_port, "is in use. Close the other town or serial monitor"),
            ("sockit://127.0.0.1:1", "is not a pyserial URL. Write it like socket://HOST:PORT"),
            ("loop://?logging=loud", "is not a pyserial URL"),
            (f"socket://127.0.0.1:{unused_port()}", "Nothing answers at socket://"),
        ):
            fails_with(cli("device", command, "--serial", port), words)


@contextmanager
def not_as_root():
    """Root may open anything."""
    me = os.geteuid()
    os.seteuid(me or NOBODY)
    try:
        yield
    finally:
        os.seteuid(me)


def test_a_forbidden_port_names_the_group_to_join(mute_port):
    Path(mute_port).chmod(0)
    with pytest.raises(TownError, match=r"You may not open .* `sudo usermod -aG \w+ \$USER`"), not_as_root():
        open_port(mute_port)
