"""The HTML page and --decisions read a file of decisions in the same way."""

import logging.handlers
import re

import pytest
from helpers import BUILT_IN, ROOT, save

from icc_report import Registry, Responses, analyze, load_bank, make_bank, write_report
from icc_report.analysis.review.fingerprint import fingerprint
from icc_report.responses.read import read_responses
from icc_report.support.errors import DecisionsError, IccReportError

RELEASED = ROOT / "tests/released/0.2.0"
IDS = ["Q1", "Q2", "007", "1.10", "1.1", "1-2", "12", "Straße", "Is it so?"]
NOTE = "这道题的答案有误，请核对题干和选项。"
WESTERN = "La réponse est très difficile à vérifier, même pour un élève"
# Each is a file, in which {Q1} is that item's fingerprint. Q2 has a flag for review.
TEXTS = [
    # Headers and separators
    "id,decision,note\nQ1,accept,Fine\nQ2,,Unsure\n007,,",
    'ID;Decision;Note\r\nQ1;accept;"a; b\r\nc"\r\n;;\r\n',
    "Autumn review\n\nItem\tDecision\tComments\tSeen\n Q1 \trevise\ta, b\tyes\n",
    "item id|decision\rQ1|reject\r",
    '"id" "decision" "note"\n"Q1" "accept" "Two words"\n',
    "sep=;\nid;decision\nQ1;accept",
    f"题号,决定,备注,意见\nQ1,采用,{NOTE},又\n12,弃用,,",
    "note,id,decision\na,Q1,accept\nnote,id,decision\nb,12,revise",
    "id,item,decision\nQ1,What is it?,accept",
    "id,verdict\nQ1,accept",
    "id,decision,decision\nQ1,accept,reject",
    "Title\n" * 30 + "id,decision\nQ1,accept",
    # Spellings and notes
    "id,decision\nQ1,ACCEPTED\nQ2,Rejected.\n007,\uff52\uff45\uff56\uff49\uff53\uff45\n12,修改。\n1.1,n/a\n1-2,undecided",
    'id,decision,note\nQ1,revise,"one\x0btwo\x07\u2028three"\n12,revise,\'=1+1',
    "id,decision,note\nQ1,revise," + "\U0001f600" * 10_001,
    # Ids
    "id,decision\nq1,accept\n7,revise\n12.0,reject\nSTRASSE,accept\n[9],revise",
    "id,decision,fingerprint\n1.1,accept,{1.10}\n1.1,reject,{1.1}\n02-Mär,revise,{1-2}\n12,accept,{12}",
    "id,decision,fingerprint\nQ1,accept,{Q1}\nGone,reject,{Gone}\n1.1,reject,{1.100}",
    # Repeated ids, and times
    "id,decision,note\nQ1,accept,a\nq1,accept,a\n12,revise,b\n12,,c",
    "id,decision\nQ1,accept\nQ1,reject\n12,accept",
    "id,decision,decided_at\nQ1,accept,2026-02-01\nQ1,reject,2026-01-01\n12,accept,\n12,revise,2026-01-01 09:00",
    "id,decision,decided_at\nQ1,accept,2026-01-01t12:00z\nQ1,reject,2026-01-01T13:00+08:00",
    "id,decision,decided_at\nQ1,accept,2026-01-01\nQ1,undecided,2026-01-02\n12,accept,\n12,undecided,",
    "id,decision,reviewer\nQ1,accept,ann\n12,revise,ANN\n007,reject,",
    "id,decision,reviewer\nQ1,accept,Ann\nQ1,reject,Bo\n12,reject,Bo",
    # What is stale, and what is reopened
    "id,decision,fingerprint\nQ1,accept,{moved a little}\nQ2,reject,{reworded}\n12,revise,{moved}\n007,accept,x",
    "id,decision,fingerprint\nQ2,reject,{reworded}\nQ2,revise,{Q2}\nQ1,accept,{12}",
    "id,decision\nQ2,accept",
    "id,decision,flags\nQ2,accept,",
    "id,decision,flags\nQ2,accept,Unknown",
    'id,decision,flags,accepted_flags\nQ2,accept,"dif, NEGATIVE-DISCRIMINATION",',
    'id,decision,flags,accepted_flags\nQ2,accept,,"dif: see, negative-discrimination above"',
    # Bad rows
    "id,decision\nQ1,accept\n\nQ33,accept\nQ2,maybe\n,reject\nQ34,",
    "id,decision,decided_at\nQ1,accept,3/31/2026\nQ2,accept,2026-02-30\n12,,soon\n007,accept,2026-01-01T24:00",
    "id,decision,note\nQ1,accept,\nQ2,accept,good, but long",
    'id,decision,note\nQ1,accept,\nQ2,accept,"open',
    'id,decision,note\nQ1,accept,"quoted" and more',
    "id,decision,note\nQ1,accept," + "x" * 20_001,
    "id,decision,reviewer\nQ1,accept," + "x" * 201,
]
ENCODED = [
    *(f"id\tdecision\tnote\nQ1\t采用\t{NOTE}\n".encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "gbk")),
    f"id;decision;note\nQ1;revise;{WESTERN}\n".encode("cp1252"),
]
# A flag that needs no responses, which an accept therefore covers even if its file lists none.
FLAG_ALL = """
from icc_report import Flag, Interpreter, hookimpl

@hookimpl
def icc_interpreters():
    return [Interpreter("always", lambda result: Flag("always", "review", "Read it."))]
"""
LOAD_EACH = """async (files) => {
    const one = (selector, root = document) => root.querySelector(selector), found = [];
    const until = async (test) => { while (!test()) await new Promise((resume) => setTimeout(resume)) };
    const picker = one("#review-bar [type=file]"), name = one("[name=reviewer]");
    name.value = "Ann";
    name.dispatchEvent(new Event("change"));
    for (const bytes of files) {
        localStorage.clear();
        one(".said").textContent = "";
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], "ann.csv"));
        picker.files = transfer.files;
        picker.dispatchEvent(new Event("change"));
        await until(() => one("dialog") || !picker.value);
        const said = one("dialog div")?.innerText ?? "";
        (one("dialog [name=load]") ?? one("dialog [name=close]"))?.click();
        await until(() => !picker.value);
        const marks = [...document.querySelectorAll(".card")].map((card) => [
            one("[aria-pressed=true]", card)?.value ?? "", one("textarea", card).value, !one(".stale", card).hidden]);
        found.push([said, one(".said").textContent ? marks : null]);
    }
    return found;
}"""


@pytest.fixture
def width():
    return 1280


def typed_by_hand():
    items = [{"id": name, "a": -1 if name == "Q2" else 1, "b": at / 4, "stem": "Why?"} for at, name in enumerate(IDS)]
    versions = dict(zip(IDS, items, strict=True)) | {
        "moved a little": items[0] | {"b": 0.04},
        "reworded": items[1] | {"stem": "How?"},
        "moved": items[6] | {"b": 0},
        **{name: items[0] | {"id": name} for name in ("Gone", "1.100")},
    }
    prints = {
        name: fingerprint(analyze(make_bank([item], plugins=BUILT_IN)).items[0], redacted=False)
        for name, item in versions.items()
    }
    texts = [re.sub(r"\{(.*?)\}", lambda found: prints[found[1]], text) for text in TEXTS]
    return make_bank(items, plugins=BUILT_IN), {}, [*(text.encode() for text in texts), *ENCODED]


def released(pattern):
    return [re.sub(rb"Reviewer \d", b"Ann", path.read_bytes()) for path in (RELEASED / "decisions").glob(pattern)]


def with_responses(folder):
    plugins = Registry([save(folder / "always.py", FLAG_ALL)], installed=False)
    bank = load_bank(RELEASED / "banks/year-1.yaml", plugins=plugins)
    accept_all = "id,decision\n" + "".join(f"{item.id},accept\n" for item in bank.everything)
    responses = read_responses(Responses(RELEASED / "banks/year-1.csv", group="language"), bank)
    return bank, {"responses": responses}, [*released("year-1-*.csv"), accept_all.encode()]


def inputs(kind, folder):
    """Return a bank, the options for its page, and some files."""
    if kind == "typed":
        return typed_by_hand()
    if kind == "responses":
        return with_responses(folder)
    bank = load_bank(RELEASED / "banks/keys.yaml", plugins=BUILT_IN)
    return bank, {"redact": kind == "redacted"}, released("keys-redacted.csv" if kind == "redacted" else "keys*.csv")


def anns_mark(result):
    """Return what the page should show: the reviewer's valid decision and notes, and whether to confirm them."""
    own = [each for each in result.decisions if each.reviewer.casefold() == "ann"]
    words = {each.decision for each in own if each.decision and not each.stale}
    decision = words.pop() if len(words) == 1 and not result.is_reopened else ""
    is_stale = bool(own) and all(each.stale for each in own)
    return [decision, "\n".join(each.note for each in own if each.note), is_stale or result.is_reopened]


def by_the_command(path, bank, options):
    """Return the lines that are refused or warned of, and the decisions unless the file is refused."""
    warnings = logging.handlers.BufferingHandler(100)
    logging.getLogger("icc_report").addHandler(warnings)
    try:
        analysis = analyze(bank, decisions=path, **options | {"redact": False})
    except DecisionsError as error:
        return {problem.line for problem in error.problems if problem.line}, None
    except IccReportError as error:
        return {int(line) for line in re.findall(r"csv:(\d+)", str(error))}, None
    finally:
        logging.getLogger("icc_report").removeHandler(warnings)
    said = [record.getMessage() for record in warnings.buffer if "counts as the later" not in record.getMessage()]
    return {int(line) for line in re.findall(r"csv:(\d+)", " ".join(said))}, list(map(anns_mark, analysis.everything))


@pytest.fixture(scope="module", params=["typed", "keys", "redacted", "responses"])
def expected(request, tmp_path_factory):
    """Return a page, some files of decisions, and the command's reading of each file."""
    folder = tmp_path_factory.mktemp(request.param)
    bank, options, files = inputs(request.param, folder)
    write_report(analyze(bank, **options), folder / "report.html")
    outcomes = []
    for content in files:
        (folder / "Ann.csv").write_bytes(content)
        outcomes.append(by_the_command(folder / "Ann.csv", bank, options))
    return folder / "report.html", files, outcomes


def test_the_page_and_the_command_make_the_same_of_a_file(expected, tab):
    page, files, outcomes = expected
    tab.open(page)
    tab.click("#review-switch")
    loaded = tab.run(LOAD_EACH, list(map(list, files)))
    assert any(marks for _, marks in outcomes)
    for content, (said, shown), (lines, marks) in zip(files, loaded, outcomes, strict=True):
        assert {int(line) for line in re.findall(r"Line (\d+)", said)} == lines, (content[:200], said)
        if marks:
            assert shown == marks, content[:200]
        else:  # the page may offer to load the other rows
            assert lines or shown is None, content[:200]
