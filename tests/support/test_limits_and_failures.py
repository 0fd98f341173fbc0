"""Input past the limits, interruptions, full disks and hostile pictures."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
import xlsxwriter
from fuzz import READERS, failures
from helpers import COMMAND, SAMPLE, analysis_of, opendocument, pdf_text, run, save, workbook
from PIL import Image

from icc_report import IccReportError, write_report

ODS_ROW = (
    '<table:table-row table:number-rows-repeated="90000">'
    '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    "</table:table-row>"
)


def far_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "b")
        sheet.write(90_000, 250, 1)


def large_picture(path):
    Image.new("1", (9000, 9000)).save("large.png")
    return "- {b: 0, image: large.png}"


def many_pictures(path):
    Image.effect_noise((1000, 1000), 80).save("noise.png")
    return "- {b: 0, image: noise.png}\n" * 1000


PAST_A_LIMIT = {
    "size.yaml": lambda path: "#" * 41_000_000,
    "items.yaml": lambda path: "items:\n" + "  - a: 1\n    b: 0\n" * 50_001,
    "values.yaml": lambda path: "- b: 0\n  meta:\n    x:\n" + ("    - [" + "1," * 40_000 + "1]\n") * 100,
    "nesting.yaml": lambda path: "[" * 100_000,
    "aliases.yaml": lambda path: "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(15)),
    "categories.yaml": lambda path: f"- steps: {[0] * 101}",
    "text.yaml": lambda path: "- b: 0\n  stem: " + "x" * 20_001,
    "picture.yaml": large_picture,
    "pictures.yaml": many_pictures,
    "scales.yaml": lambda path: "".join(f"- {{b: 0, scale: {n}}}\n" for n in range(1001)),
    "rows.csv": lambda path: "b\n" + "0\n" * 100_001,
    "columns.csv": lambda path: "b" + ",x" * 100_000 + "\n0",
    "cell.csv": lambda path: "b,stem\n0," + "x" * 200_000,
    "rows-prm.txt": lambda path: "1\tx\t1\t1\t2\t2\t0.5\t1\n" * 100_001,
    "far.xlsx": far_cell,
    "repeats.ods": lambda path: opendocument(path, ODS_ROW),
    "packed.ods": lambda path: opendocument(path, " " * 130_000_000),
}


def capped(**caps):
    def apply():
        for name, cap in caps.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (cap, cap))

    return {"preexec_fn": apply, "capture_output": True, "text": True}


@pytest.mark.slow
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_within_a_cap(name):
    if text := PAST_A_LIMIT[name](name):
        Path(name).write_text(text)
    # The cap on processor time is loose: it is against a hang, and benchmarks/ has the speed.
    done = subprocess.run([COMMAND, "check", name], **capped(DATA=500_000_000, CPU=30))
    assert done.returncode == 2 and "limit" in done.stdout and "Traceback" not in done.stderr


def children(pid):
    return [
        int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def layout_workers(pid):
    try:
        return [child for child in children(pid) if "libpango" in Path(f"/proc/{child}/maps").read_text()]
    except OSError:  # a thread or a helper ended just then
        return []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("victim", "sent", "status"),
    [("us", signal.SIGINT, 130), ("us", signal.SIGKILL, -9), ("worker", signal.SIGKILL, 2)],
)
def test_an_interruption_leaves_the_old_output_and_no_worker(victim, sent, status):
    save("bank.yaml", "- b: 0\n" * 3000)
    save("old.pdf", "whole")
    with subprocess.Popen(
        [COMMAND, "build", "bank.yaml", "-o", "new/a.json", "-o", "old.pdf", "--force"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as build:
        workers = eventually(lambda: layout_workers(build.pid))
        os.kill(build.pid if victim == "us" else workers[0], sent)
        assert "Traceback" not in build.communicate()[1] and build.returncode == status
    eventually(lambda: not any(map(running, workers)))
    assert sorted(os.listdir()) == ["bank.yaml", "old.pdf"] and Path("old.pdf").read_text() == "whole"


@pytest.mark.slow
def test_a_full_disk_leaves_the_old_output_and_no_stray_file():
    save("old.json", "whole")
    command = [COMMAND, "build", SAMPLE, "-o", "new/small.csv", "-o", "old.json", "--force"]
    done = subprocess.run(command, **capped(FSIZE=20_000))
    assert done.returncode == 2 and "old.json: cannot be written" in done.stderr
    assert os.listdir() == ["old.json"] and Path("old.json").read_text() == "whole"


def test_a_read_only_folder():
    write_report(analysis := analysis_of("- b: 0"), "warm.json")
    with tempfile.TemporaryDirectory() as folder:
        old = save(Path(folder, "old.json"), "whole")
        Path(folder).chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            with pytest.raises(IccReportError, match="Permission denied"):
                write_report(analysis, old, force=True)
        finally:
            os.seteuid(user)
        assert os.listdir(folder) == ["old.json"] and old.read_text() == "whole"


def test_a_failing_writer_leaves_the_other_outputs_as_they_were():
    plugin = "from icc_report import *\n@hookimpl\ndef icc_writers(): return [Writer('x', '.x', lambda *_: 1 / 0)]"
    save("old.json", "whole")
    result = run("build", SAMPLE, "--plugin", save("own.py", plugin), "-o", "old.json", "-o", "a.x", "--force")
    assert result.exit_code == 2 and "ZeroDivisionError" in result.stderr
    assert set(os.listdir()) - {"__pycache__"} == {"old.json", "own.py"} and Path("old.json").read_text() == "whole"


@pytest.mark.parametrize(
    "name", ["../secret.png", "{here}/secret.png", "link.png", "folder/secret.png", "file:///secret.png"]
)
def test_a_picture_outside_the_banks_folder_is_refused(name):
    Image.new("RGB", (4, 4)).save("secret.png")
    bank = save("bank/bank.yaml", f"- {{b: 0, image: '{name.format(here=Path.cwd())}'}}")
    Path("bank/link.png").symlink_to("../secret.png")
    Path("bank/folder").symlink_to("..")
    assert "outside the bank's folder" in run("check", bank).stdout


@pytest.fixture
def mock_server():
    """A URL on loopback, and the paths that were asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with closing(HTTPConnection("127.0.0.1", server.server_port)) as control:  # a request would be noticed
            control.request("GET", "/control")
            assert (control.getresponse().status, asked.pop()) == (404, "/control")
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.parametrize(
    "inside",
    [
        "<script>alert(1)</script>",
        '<g onload="alert(1)"/>',
        '<image href="URL/a.png"/>',
        '<use xmlns:x="http://www.w3.org/1999/xlink" x:href="URL/a.svg#a"/>',
        "<style>@import 'URL/a.css';</style>",
        '<path style="fill: url( URL/a.svg#a)"/>',
        "<foreignObject/>",
    ],
)
def test_an_active_svg_is_refused(mock_server, inside):
    url, asked = mock_server
    save("a.svg", f'<svg xmlns="http://www.w3.org/2000/svg">{inside.replace("URL", url)}</svg>')
    result = run("build", save("bank.yaml", "- {b: 0, image: a.svg}"), "-o", "out.pdf")  # whose layout could fetch
    assert asked == []
    assert result.exit_code == 2 and "holds a script" in result.stderr and not Path("out.pdf").exists()


@pytest.mark.parametrize("markdown", ["true", "false"])
def test_nothing_in_a_bank_runs_script_or_causes_a_request(mock_server, visit, markdown):
    url, asked = mock_server
    text = f'"></title></script></noscript><img src={url}/a onerror=alert(1)> ![x]({url}/b) $\\text{{<script>}}$'
    fields = ", ".join(f"{name}: *t" for name in ("id", "scale", "topic", "stem", "alt"))
    item = f"{{b: 9, {fields}, options: [*t, x], meta: {{a: *t}}, accept: {{extreme-difficulty: *t}}}}"
    write_report(analysis_of(f"title: &t '{text}'\nmarkdown: {markdown}\nitems: [{item}]"), "out.html", "out.pdf")
    assert visit("out.html").inner_text("h1") == text and "onerror" in pdf_text("out.pdf")
    save("look/theme.css", f"h1 {{ background: url({url}/c) }}")
    assert "fetches nothing" in run("build", "bank.yaml", "--templates", "look", "-o", "out.pdf").stderr
    assert asked == []


@pytest.mark.slow
def test_a_pdf_is_refused_rather_than_fetch_a_templates_picture(mock_server):
    url, asked = mock_server
    save("look/report.html.j2", f'<html><body><img src="{url}/logo.png"></body></html>')
    result = run("build", SAMPLE, "--templates", "look", "-o", "out.pdf")
    assert "would be incomplete" in result.stderr and not Path("out.pdf").exists()
    assert asked == []


@pytest.mark.slow
@pytest.mark.parametrize("reader", READERS)
def test_damaged_files_give_a_bank_or_a_clear_error(reader):
    assert list(failures(reader, range(15 if reader == "spreadsheets" else 200))) == []


CALLER = """
import multiprocessing
import icc_report as icc

def work():
    print("once")
    icc.write_report(icc.analyze(icc.make_bank([{"b": 0}])), "out.pdf")
"""
SPAWNED = """
if __name__ == "__main__":
    process = multiprocessing.get_context("spawn").Process(target=work, daemon=True)
    process.start()
    process.join()
"""
SLOW_PLUGIN = """
import time
from icc_report import Interpreter, hookimpl

@hookimpl
def icc_interpreters():
    return [Interpreter("slow", lambda result: time.sleep(0.1))]
"""


@pytest.mark.slow
@pytest.mark.parametrize("start", ["work()", SPAWNED], ids=["unguarded", "spawned"])
def test_a_pdf_from_any_kind_of_caller(start):
    done = subprocess.run([sys.executable, save("script.py", CALLER + start)], capture_output=True, text=True)
    assert done.stdout == "once\n" and "Rasch" in pdf_text("out.pdf")


@pytest.mark.slow
def test_progress_shows_on_a_terminal_only():
    command = [COMMAND, "build", SAMPLE, "--plugin", save("slow.py", SLOW_PLUGIN), "-o", "out.json"]
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run(command, stderr=terminal, check=True)
    assert b"Interpreting" in os.read(screen, 100_000)
    assert subprocess.run(command, capture_output=True).stderr.startswith(b"Wrote")


@pytest.mark.slow
def test_a_full_disk_under_standard_output():
    with open("/dev/full", "w") as full:
        done = subprocess.run([COMMAND, "schema"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.slow
def test_no_fonts_at_all_are_named_as_the_cause():
    config = save("fonts.conf", f"<fontconfig><dir>{Path.cwd()}</dir><cachedir>{Path.cwd()}</cachedir></fontconfig>")
    environment = os.environ | {"FONTCONFIG_FILE": str(config.resolve())}
    done = subprocess.run([COMMAND, "build", SAMPLE, "-o", "out.pdf"], env=environment, capture_output=True, text=True)
    assert done.returncode == 2 and "none is installed" in done.stderr and "Memory" not in done.stderr


@pytest.mark.parametrize("script", ["#!/bin/sh\necho 'No module named icc_report' >&2; exit 1", ""])
def test_a_worker_that_fails_to_start_says_why(monkeypatch, script):
    table = workbook("t.xlsx", S=[["b"], [0.5]])
    if script:
        save("python", script).chmod(0o755)
    monkeypatch.setattr(sys, "executable", os.path.abspath("python"))
    said = run("build", table).stderr
    assert ("No module named" if script else "No such file") in said and "limit" not in said


@pytest.mark.slow
def test_a_far_cell_is_refused_unread_where_memory_cannot_be_capped():
    far_cell("t.xlsx")
    script = (
        "from icc_report.support.tables import spreadsheets\n"
        "try: spreadsheets._grids(open('t.xlsx', 'rb').read(), None)\n"
        "except MemoryError: print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 100_000  # kB
