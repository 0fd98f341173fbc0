"""On a terminal, the user answers a question by number. The command runs on a real pseudo-terminal."""

import json
import os
import select
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import COMMAND, read_json, save

termios = pytest.importorskip("termios")
fcntl = pytest.importorskip("fcntl")

TABLE = "id,a,b,lower,upper\nx,1.7,0.5,0.2,0.95"
PROMPT = b"Type the number:"
CTRL_C = "\x03\n"  # Python may miss a signal that comes just before it starts to read, until the read ends
CTRL_D = "\x04"
PATIENCE = 60  # seconds, so that a fault fails the test and does not hang it


def typing(keys, *arguments):
    """Run the command, type each of `keys` at a prompt, and return the exit status, the screen and stdout."""
    ours, theirs = os.openpty()
    with Path("stdout").open("wb") as stdout:
        process = subprocess.Popen(
            [COMMAND, *arguments],
            stdin=theirs,
            stdout=stdout,
            stderr=theirs,
            start_new_session=True,
            preexec_fn=let_ctrl_c_through,
        )
    os.close(theirs)
    screen, typed = b"", 0
    try:
        while data := read(ours):
            screen += data
            if screen.count(PROMPT) > typed:
                os.write(ours, keys[typed].encode())
                typed += 1
        return process.wait(PATIENCE), screen.decode(), Path("stdout").read_text()
    finally:
        process.kill()
        os.close(ours)


def let_ctrl_c_through():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # tests that run in the background ignore it


def read(terminal):
    assert select.select([terminal], [], [], PATIENCE)[0]
    try:
        return os.read(terminal, 4096)
    except OSError:  # Linux's way to say that the command has ended
        return b""


def test_questions_are_answered_in_turn_and_the_whole_command_is_printed():
    status, screen, _ = typing(["9\n", "1\n", "1\n"], "build", "-o", "r.json", "--", save("t.csv", TABLE))
    assert status == 0
    assert read_json("r.json")["items"][0]["parameters"] == {"a": 1.7, "b": 0.5, "c": 0.2, "u": 0.95}
    assert "next time: icc-report build -o r.json --map c=lower --map u=upper -- t.csv" in screen
    assert screen.count("Imported from") == 1


def test_check_asks_and_keeps_its_output_clean():
    status, screen, stdout = typing(["5\n"], "check", save("t.csv", TABLE), "--format", "json")
    assert status == 0 and isinstance(json.loads(stdout), list)
    assert "icc-report check t.csv --format json --rest-meta" in screen


def test_check_of_several_files_only_lists_the_questions():
    status, _, stdout = typing([], "check", save("t.csv", TABLE), save("b.yaml", "- b: 0"))
    assert status == 2 and "--map c=lower" in stdout


@pytest.mark.parametrize(
    ("key", "status", "words"),
    [(CTRL_C, 130, "Stopped."), (CTRL_D, 2, "has no answer"), ("3\n", 2, "in the file. Then run the command again.")],
)
def test_without_an_answer_nothing_is_written(key, status, words):
    found, screen, _ = typing([key], "build", save("t.csv", TABLE), "-o", "r.json")
    assert (found, words in screen, Path("r.json").exists()) == (status, True, False)
