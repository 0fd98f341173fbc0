"""The reports whose every figure is checked, each beside what tests/formulas.py expects of it."""

import csv
from functools import cached_property

import numpy as np
import simulate
from formulas import Sample, scales_of
from helpers import ROOT, SAMPLE, csv_rows, done, read_json, save
from reading import read

BANKS = {
    # Far from the usual D, mean and SD, which hide many a slip. It is precise in two stretches.
    "wide": """
        D: 1.7
        population: {mean: 500, sd: 120}
        cut_scores: {Merit: 655, Basic: 410}
        items:
          - {id: FALL, a: -0.004, b: 480, c: 0.1, u: 0.9, topic: Odd}
          - {id: W1, a: 0.016, b: 352, se: {a: 0.002, b: 25}, topic: Low}
          - {id: W2, a: 0.013, b: 385, c: 0.2, se: {c: 0.04}, options: [w, x, y], key: C, topic: Low}
          - {id: W3, a: 0.012, thresholds: [300, 365], se: {thresholds: [14, 31]}, topic: Low}
          - {id: W4, a: 0.019, b: 652, topic: High}
          - {id: W5, a: 0.009, steps: [640, 600, 720], topic: High}
          - {id: W6, model: normal-ogive, a: 0.011, b: 690, c: 0.45, topic: High, accept: {high-guessing: Known.}}
          - {id: ABOVE, a: 0.005, b: 990, topic: Odd}
          - {id: BELOW, a: 0.006, b: 20, topic: Odd}
          - {id: STEP, a: 0.003, steps: [-400, 1110], topic: Odd}
        """,
    # Six of its seven items share a flag.
    "three": """
        scales:
          A: {D: 1.7, population: {mean: 0.5, sd: 2}}
          B: {population: {mean: -1, sd: 1.5}}
          C: {}
        items:
          - {id: A1, scale: A, a: 1.1, b: 0}
          - {id: A2, scale: A, a: 0.9, b: 1}
          - {id: A3, scale: A, a: 1.0, b: 9}
          - {id: B1, scale: B, a: 3, b: -1.4}
          - {id: B2, scale: B, a: 2.5, b: -0.5}
          - {id: C1, scale: C, a: 2.9, b: 0.3}
          - {id: C2, scale: C, a: 0.2, b: 0}
        """,
    # Taken by an able class. Some were not given L1, and R3 is easier for them than the bank says.
    "exam": """
        scales:
          Reading: {population: {mean: 50, sd: 10}}
          Listening: {}
        items:
          - {id: R1, scale: Reading, a: 0.15, b: 47, options: [w, x, y, z], key: A}
          - {id: R2, scale: Reading, a: 0.12, b: 58, c: 0.2, options: [w, x, y, z], key: A}
          - {id: R3, scale: Reading, a: 0.1, b: 62}
          - {id: R4, scale: Reading, a: 0.17, thresholds: [44, 53, 63]}
          - {id: R5, scale: Reading, a: 0.09, steps: [49, 57]}
          - {id: L1, scale: Listening, a: 1.4, b: 0.6, options: [w, x, y, z], key: A}
          - {id: L2, scale: Listening, b: -0.3}
          - {id: L3, scale: Listening, a: 1.6, thresholds: [-0.7, 0.4, 1.3]}
          - {id: L4, scale: Listening, a: 1.1, steps: [0, 0.9]}
        """,
}
WITH_RESPONSES = ["quiz", "exam"]
NAMES = ["sample", "wide", "three", *WITH_RESPONSES]
GROUPS = {"quiz": 4, "exam": 8}  # the points on a curve, for 120 people and for 600
FAR_OFF = {"quiz": [], "exam": ["R3"]}  # from their curves


def write_exam_answers(path, scales):
    rng, columns = np.random.default_rng(5), {}
    for scale in scales.values():
        theta = scale.theta(rng.normal(0.4, 0.85, 600))
        for item in scale.items:
            p = scale.p(item | {"b": 52} if item["id"] == "R3" else item, theta)
            scores = (rng.random(600) > p.cumsum(axis=0)).sum(axis=0)
            columns[item["id"]] = (simulate.options(scores, rng) if "key" in item else scores).tolist()
    columns["L1"][:150] = [""] * 150
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])


class Case:
    """Each format is built when it is first read."""

    def __init__(self, name, folder):
        self.name, self.folder, self.pages = name, folder, {}
        self.bank = SAMPLE if name == "sample" else save(folder / "bank.yaml", BANKS.get(name, ""))
        self.answers = {"quiz": ROOT / "examples/answers.csv", "exam": folder / "answers.csv"}.get(name)
        self.blank = "wrong" if name == "quiz" else "missing"
        if name == "quiz":
            key = ROOT / "examples/quiz.yaml"
            done("calibrate", self.answers, "--key", key, "--blank", "wrong", "-o", self.bank, "--force")
        self.scales = scales_of(self.bank)
        self.items = [(scale, item) for scale in self.scales.values() for item in scale.items]
        if name == "exam":
            write_exam_answers(self.answers, self.scales)

    def file(self, suffix):
        path = self.folder / f"report.{suffix}"
        if not path.exists():
            responses = ["--responses", self.answers, "--blank", self.blank] if self.answers else []
            done("build", self.bank, *responses, "--cards", "full", "-o", path)
        return path

    def page(self, suffix="html"):
        if suffix not in self.pages:
            self.pages[suffix] = read(self.file(suffix))
        return self.pages[suffix]

    def section(self, scale_name, suffix="html"):
        page = self.page(suffix)
        return page.under("The scales").under(scale_name) if scale_name else page.under("The scale")

    def verdict(self, scale_name, suffix="html"):
        """Where a scale is judged: a single one, in the opening."""
        return self.section(scale_name, suffix) if scale_name else self.page(suffix)

    def reliability(self, scale_name):
        return (self.samples if self.answers else self.scales)[scale_name].reliability

    @cached_property
    def json(self):
        return read_json(self.file("json"))

    @cached_property
    def cells(self):
        rows = csv_rows(self.answers)
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    @cached_property
    def samples(self):
        def scored(item):
            cells = self.cells[item["id"]]
            if "key" not in item:
                return cells.astype(int)
            return np.where((cells == "") & (self.blank == "missing"), -1, cells == item["key"])

        settings = {"groups": GROUPS[self.name], "calibrated": self.name == "quiz", "far_off": FAR_OFF[self.name]}
        return {
            name: Sample(scale, np.column_stack([*map(scored, scale.items)]), **settings)
            for name, scale in self.scales.items()
        }

    @property
    def evidence(self):
        """(scale, item, its evidence) for each item."""
        return [(s.scale, found.item, found) for s in self.samples.values() for found in s.items.values()]

    def choices(self, evidence):
        """By each option's label, who chose it."""
        cells = self.cells[evidence.item["id"]][evidence.took]
        return {label or "(omitted)": cells == label for label in sorted(set(cells), key=lambda cell: cell or "~")}
