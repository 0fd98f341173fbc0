"""From a row's numbers, in the terms of its layout, to our parameters."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from icc_report import Question
from icc_report.builtin.importers.collector import Fields, RowError, position, tidy
from icc_report.builtin.importers.parameter_tables.model_names import LISTS
from icc_report.builtin.importers.parameter_tables.presets import POSITIONAL
from icc_report.builtin.importers.parameter_tables.statements import LIST_MODELS, StatedModels
from icc_report.internal import Reading
from icc_report.toolkit import quoted

ROUNDING = 0.011
PADDED_LISTS = ("offsets", "steps", "thresholds", "positions", "intercepts", "sums")
UNUSED = {"c": 0, "u": 1}

ASK_MODEL = Question(
    "The table does not say whether its positions are graded thresholds or partial-credit steps.", LIST_MODELS
)
ASK_ZEROS = Question(
    "Some steps are exactly 0.",
    (Reading("They only fill the row", ("--zeros", "padding")), Reading("They are real steps", ("--zeros", "steps"))),
)
STEP_SIGNS = (
    Reading("Each step is b - d, as in TIMSS, NAEP, PARSCALE and PISA from 2015", ("--step-sign", "minus")),
    Reading("Each step is b + d, as in ConQuest, TAM, Winsteps and PISA to 2012", ("--step-sign", "plus")),
)
LIST_MEANINGS = {"intercepts": "graded intercepts", "thresholds": "graded thresholds", "steps": "partial-credit steps"}


@dataclass(frozen=True)
class Conventions:
    """What the layout and the user say of a whole table. What is None is asked if a row needs it."""

    model: str | None  # of positions that the row does not explain
    step_sign: str | None
    zeros: str | None
    stated: StatedModels
    headers: Mapping[str, list[str]]  # by field
    ask: Callable[[Question], None]

    def ask_about_offsets(self) -> None:
        headers = ",".join(self.headers["offsets"])
        readings = (Reading(f"They are {what}", ("--map", f"{name}={headers}")) for name, what in LIST_MEANINGS.items())
        self.ask(Question(f"The columns {quoted(headers)} have no b beside them.", tuple(readings)))

    def ask_about_sign(self) -> None:
        readings = list(STEP_SIGNS)
        for header in self.headers.get("b", ()):
            readings.append(Reading("They are no offsets, and b is other information", ("--map", f"meta={header}")))
        text = "Steps are given as offsets d from b, and programs differ in their sign."
        self.ask(Question(text, tuple(readings)))


@dataclass
class Conversion:
    """One row, whose `values` and `se` are rewritten step by step."""

    line: int
    values: Fields
    se: Fields
    model: str  # the row's own, or empty
    table: Conventions
    remark: Callable[[str], None]
    meta: Fields = field(default_factory=dict)

    @property
    def list_name(self) -> str | None:
        return LISTS.get(self.model or self.table.model or "")

    def item(self) -> Fields:
        if "values" in self.values:
            self.from_numbered_columns()
        self.drop_padding()
        self.name_the_list()
        self.from_intercepts()
        self.from_offsets()
        self.hold_against_words()
        self.from_positions()
        self.simplify()
        errors = {name: error for name, error in self.se.items() if name in self.values}
        self.meta |= {f"SE of {name}": error for name, error in self.se.items() if error and name not in errors}
        named = {"model": self.model} if self.model else {}
        return {**named, **self.values, "se": errors, "meta": self.meta}

    def rename(self, old: str, new: str) -> None:
        for numbers in (self.values, self.se):
            if old in numbers:
                numbers[new] = numbers.pop(old)

    def from_numbered_columns(self) -> None:
        self.values = _by_position(self.values.pop("values"), self.model) | self.values
        self.se = _by_position(self.se.pop("values", []), self.model) | self.se

    def drop_padding(self) -> None:
        for name in self.values.keys() & PADDED_LISTS:
            numbers = self.values[name]
            if numbers[-1] != 0:
                continue
            if name == "offsets" and not any(numbers):
                self.remark("All offsets are 0, so read as right or wrong")
            elif self.table.zeros == "steps" or (self.table.zeros is None and _counts_up(numbers)):
                continue
            elif self.table.zeros is None:
                self.table.ask(ASK_ZEROS)
            while numbers and numbers[-1] == 0:
                numbers.pop()
            if name in self.se:
                self.se[name] = self.se[name][: len(numbers)]
            if not numbers:
                del self.values[name]

    def name_the_list(self) -> None:
        """Many say thresholds for steps, so the model decides."""
        if self.list_name and self.list_name not in self.values:
            self.rename("steps" if self.list_name == "thresholds" else "thresholds", self.list_name)

    def from_intercepts(self) -> None:
        values = self.values
        a = values.get("a", 1)
        scoring = values.pop("scoring", [])
        base = values.pop("base", None)
        if "intercept" in values and "b" in values:
            self.meta["intercept"] = values.pop("intercept")
        elif "intercept" in values:
            values["b"] = position(values.pop("intercept"), a)
        if sums := values.pop("sums", None):  # TAM: minus each category's intercept; `scoring` has the slopes after a
            _require_even(scoring[: len(sums) - 1], [a * k for k in range(2, len(sums) + 1)])
            values["steps"] = [position(lower - upper, a) for lower, upper in pairwise([0, *sums])]
        intercepts = values.pop("intercepts", None)
        if not intercepts:
            return
        if scoring or base is not None:  # mirt's partial credit
            _require_even(scoring, list(range(len(intercepts) + 1)))
            values["steps"] = [position(upper - lower, a) for lower, upper in pairwise([base or 0, *intercepts])]
        elif self.list_name == "steps":
            raise RowError(
                "Intercepts are read as partial credit only beside mirt's ak or d0 columns. Export those too."
            )
        else:
            values["thresholds"] = [position(intercept, a) for intercept in intercepts]

    def from_offsets(self) -> None:
        """Any list beside a b holds offsets from it, unless b is only the list's mean."""
        given = next((name for name in ("offsets", "steps", "thresholds", "positions") if name in self.values), None)
        if given == "offsets" and "b" not in self.values:
            self.table.ask_about_offsets()
        if given is None or "b" not in self.values:
            return
        location, numbers, sign = self.values.pop("b"), self.values[given], self.table.step_sign
        self.meta["SE of location"] = self.se.pop("b", None)
        is_their_mean = abs(fmean(numbers) - location) < ROUNDING < abs(location) / 2  # that of offsets would be 0
        if given != "offsets" and sign is None and is_their_mean:
            self.meta["location"] = location
            return
        if sign is None:
            self.table.ask_about_sign()
        self.meta["SE of offsets"] = self.se.pop(given, None)
        self.values[given] = [tidy(location + offset if sign == "plus" else location - offset) for offset in numbers]
        self.rename("offsets", self.list_name or "steps")

    def hold_against_words(self) -> None:
        """The headers alone have named the list so far, and a title or a cell may say otherwise."""
        for name in ("steps", "thresholds"):
            if self.list_name or len(self.values.get(name, ())) < 2:
                continue
            if question := self.table.stated.question_about_list(self.line, name):
                self.table.ask(question)

    def from_positions(self) -> None:
        if len(self.values.get("positions", ())) > 1 and not self.list_name:
            self.table.ask(ASK_MODEL)
        self.rename("positions", self.list_name or "steps")

    def simplify(self) -> None:
        for name in ("steps", "thresholds"):
            if len(self.values.get(name, ())) == 1 and self.model not in LISTS:  # every model is then the same curve
                self.values["b"] = self.values.pop(name)[0]
                if errors := self.se.pop(name, None):
                    self.se["b"] = errors[0]
        if self.model == "rasch" and self.values.get("a", 1) != 1:  # a 1PL with a common slope
            self.model = "2pl"
        for name, unused in UNUSED.items():
            if not self.model and self.values.get(name) == unused:
                del self.values[name]


def _counts_up(numbers: list[float]) -> bool:
    """As in -2, -1, 0, where the 0 was typed like the others."""
    return len(numbers) > 1 and all(low.is_integer() and low < high for low, high in pairwise(numbers))


def _by_position(numbers: list[float], model: str) -> Fields:
    if model not in POSITIONAL:
        raise RowError(
            f"The model is {quoted(model)}, so its PAR columns cannot be read. Use 1PL, 2PL, 3PL, PC, GPC or GR."
        )
    names = POSITIONAL[model]
    if model in LISTS and len(numbers) >= len(names):
        singles = len(names) - 1
        return dict(zip(names, [*numbers[:singles], numbers[singles:]], strict=True))
    if len(numbers) > len(names):
        raise RowError(f"A {model} item has {len(names)} parameters, not {len(numbers)}. Clear the others.")
    return dict(zip(names, numbers, strict=False))


def _require_even(scores: list[float], even: list[float]) -> None:
    if scores and (len(scores) != len(even) or any(abs(s - e) > 0.01 for s, e in zip(scores, even, strict=True))):
        raise RowError("Its categories are not scored 0, 1, 2…: the nominal model is not supported.")
