"""Convert the numbers in one row of a table from a program's parameterisation to the one that a bank uses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from icc_report import Question
from icc_report.builtin.importers.collector import Fields, RowError, location_from_intercept, round_noise
from icc_report.builtin.importers.parameter_tables.model_names import LIST_PARAMETERS
from icc_report.builtin.importers.parameter_tables.presets import POSITIONAL
from icc_report.builtin.importers.parameter_tables.statements import LIST_MODELS, StatedModels
from icc_report.internal import Reading
from icc_report.toolkit import quoted

ROUNDING = 0.011  # the largest difference that rounding to two decimals can cause between b and a mean
PADDED_LISTS = ("offsets", "steps", "thresholds", "positions", "intercepts", "sums")
NEUTRAL_VALUES = {"c": 0, "u": 1}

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
    """The settings that say how to interpret the numbers in every row of one table.

    They come from the user's options, from the table's preset (the description of a known program's tables), and from
    the table itself. If a row needs a setting that is not given, the user is asked for it.
    """

    model: str | None  # for rows that name no model
    step_sign: str | None
    zeros: str | None
    stated: StatedModels
    headers: Mapping[str, list[str]]  # by field
    ask: Callable[[Question], None]

    def ask_about_offsets(self) -> None:
        """Ask what the columns d1, d2… hold in a table that has no b."""
        headers = ",".join(self.headers["offsets"])
        readings = (Reading(f"They are {what}", ("--map", f"{name}={headers}")) for name, what in LIST_MEANINGS.items())
        self.ask(Question(f"The columns {quoted(headers)} have no b beside them. What do they hold?", tuple(readings)))

    def ask_about_sign(self) -> None:
        """Ask whether offsets are added to b or subtracted from it."""
        readings = list(STEP_SIGNS)
        for header in self.headers.get("b", ()):
            readings.append(Reading("They are not offsets, and b is other information", ("--map", f"meta={header}")))
        text = "Steps are given as offsets d from b, and programs differ in their sign."
        self.ask(Question(text, tuple(readings)))


@dataclass
class RowConversion:
    """The conversion of one row's numbers into an item's parameters.

    `item` calls the other methods in order. They change `values`, the numbers by name, and `se`, their standard errors.
    """

    line: int
    values: Fields
    se: Fields
    model: str  # empty if the row has none
    table: Conventions
    remark: Callable[[str], None]
    meta: Fields = field(default_factory=dict)

    @property
    def list_name(self) -> str | None:
        """The name of the model's list parameter, "steps" or "thresholds", or None if it is not known."""
        return LIST_PARAMETERS.get(self.model or self.table.model or "")

    def item(self) -> Fields:
        """Convert the row, and return the item's model, parameters, standard errors and extra information (`meta`)."""
        if "values" in self.values:
            self.from_numbered_columns()
        self.drop_padding()
        self.rename_list_for_model()
        self.from_intercepts()
        self.from_offsets()
        self.check_stated_model()
        self.from_positions()
        self.simplify()
        errors = {name: error for name, error in self.se.items() if name in self.values}
        self.meta |= {f"SE of {name}": error for name, error in self.se.items() if error and name not in errors}
        named = {"model": self.model} if self.model else {}
        return {**named, **self.values, "se": errors, "meta": self.meta}

    def rename(self, old: str, new: str) -> None:
        """Rename a parameter and its standard error."""
        for numbers in (self.values, self.se):
            if old in numbers:
                numbers[new] = numbers.pop(old)

    def from_numbered_columns(self) -> None:
        """Give the numbers from the columns PAR1, PAR2… the names of the model's parameters, such as a, b and c."""
        self.values = _by_position(self.values.pop("values"), self.model) | self.values
        self.se = _by_position(self.se.pop("values", []), self.model) | self.se

    def drop_padding(self) -> None:
        """Remove the zeros at the end of a list of steps or thresholds, if they only fill unused columns.

        Such zeros could also be real values. If neither the user nor the table shows which they are, the user is asked.
        """
        for name in self.values.keys() & PADDED_LISTS:
            numbers = self.values[name]
            if numbers[-1] != 0:
                continue
            if name == "offsets" and not any(numbers):
                self.remark("All offsets are 0, so read as right or wrong")
            elif self.table.zeros == "steps" or (self.table.zeros is None and _are_rising_integers(numbers)):
                continue
            elif self.table.zeros is None:
                self.table.ask(ASK_ZEROS)
            while numbers and numbers[-1] == 0:
                numbers.pop()
            if name in self.se:
                self.se[name] = self.se[name][: len(numbers)]
            if not numbers:
                del self.values[name]

    def rename_list_for_model(self) -> None:
        """Rename "thresholds" to "steps" for a partial-credit model, or "steps" to "thresholds" for a graded model.

        Many tables use one of these words for the other.
        """
        if self.list_name and self.list_name not in self.values:
            self.rename("steps" if self.list_name == "thresholds" else "thresholds", self.list_name)

    def from_intercepts(self) -> None:
        """Convert intercepts to a difficulty, steps or thresholds."""
        values = self.values
        a = values.get("a", 1)
        scoring = values.pop("scoring", [])
        base = values.pop("base", None)
        if "intercept" in values and "b" in values:
            self.meta["intercept"] = values.pop("intercept")
        elif "intercept" in values:
            values["b"] = location_from_intercept(values.pop("intercept"), a)
        if sums := values.pop("sums", None):  # TAM's negated intercepts; `scoring` has the later categories' slopes
            _require_even(scoring[: len(sums) - 1], [a * k for k in range(2, len(sums) + 1)])
            values["steps"] = [location_from_intercept(lower - upper, a) for lower, upper in pairwise([0, *sums])]
        intercepts = values.pop("intercepts", None)
        if not intercepts:
            return
        if scoring or base is not None:  # mirt's partial credit
            _require_even(scoring, list(range(len(intercepts) + 1)))
            values["steps"] = [
                location_from_intercept(upper - lower, a) for lower, upper in pairwise([base or 0, *intercepts])
            ]
        elif self.list_name == "steps":
            raise RowError(
                "Intercepts are read as partial credit only if the table has mirt's ak or d0 columns. Export those too."
            )
        else:
            values["thresholds"] = [location_from_intercept(intercept, a) for intercept in intercepts]

    def from_offsets(self) -> None:
        """Convert steps or thresholds that are given as distances (offsets) from b to values on the θ scale.

        If a row has both b and a list of steps or thresholds, the list is taken to hold offsets, unless b is simply the
        mean of the list.
        """
        given = next((name for name in ("offsets", "steps", "thresholds", "positions") if name in self.values), None)
        if given == "offsets" and "b" not in self.values:
            self.table.ask_about_offsets()
        if given is None or "b" not in self.values:
            return
        location, numbers, sign = self.values.pop("b"), self.values[given], self.table.step_sign
        self.meta["SE of location"] = self.se.pop("b", None)
        is_their_mean = abs(fmean(numbers) - location) < ROUNDING < abs(location) / 2  # offsets would average 0
        if given != "offsets" and sign is None and is_their_mean:
            self.meta["location"] = location
            return
        if sign is None:
            self.table.ask_about_sign()
        self.meta["SE of offsets"] = self.se.pop(given, None)
        self.values[given] = [
            round_noise(location + offset if sign == "plus" else location - offset) for offset in numbers
        ]
        self.rename("offsets", self.list_name or "steps")

    def check_stated_model(self) -> None:
        """Ask the user if the headers say "steps" while a title or a cell names a graded model, or the reverse."""
        for name in ("steps", "thresholds"):
            if self.list_name or len(self.values.get(name, ())) < 2:
                continue
            if question := self.table.stated.question_about_list(self.line, name):
                self.table.ask(question)

    def from_positions(self) -> None:
        """Rename the values from columns such as b1, b2… ("positions") to "steps" or "thresholds", to suit the model.

        If the model is not known, the user is asked which they are.
        """
        if len(self.values.get("positions", ())) > 1 and not self.list_name:
            self.table.ask(ASK_MODEL)
        self.rename("positions", self.list_name or "steps")

    def simplify(self) -> None:
        """Put the item's parameters in their simplest form.

        A single step or threshold becomes b, unless the row names a polytomous model. A Rasch item whose slope is not 1
        becomes a 2PL item. If the row has no model, c = 0 and u = 1 are removed.
        """
        for name in ("steps", "thresholds"):
            if (
                len(self.values.get(name, ())) == 1 and self.model not in LIST_PARAMETERS
            ):  # with one step, the models agree
                self.values["b"] = self.values.pop(name)[0]
                if errors := self.se.pop(name, None):
                    self.se["b"] = errors[0]
        if self.model == "rasch" and self.values.get("a", 1) != 1:  # a 1PL with a common slope
            self.model = "2pl"
        for name, unused in NEUTRAL_VALUES.items():
            if not self.model and self.values.get(name) == unused:
                del self.values[name]


def _are_rising_integers(numbers: list[float]) -> bool:
    """Return whether there are several numbers, in rising order, and all but the last are whole.

    In such a list, as in -2, -1, 0, a final 0 is a real step and does not just fill an unused column.
    """
    return len(numbers) > 1 and all(low.is_integer() and low < high for low, high in pairwise(numbers))


def _by_position(numbers: list[float], model: str) -> Fields:
    """Return the numbers of the columns PAR1, PAR2… under the names that the model gives them."""
    if model not in POSITIONAL:
        raise RowError(
            f"The model is {quoted(model)}, so its PAR columns cannot be read. Use 1PL, 2PL, 3PL, PC, GPC or GR."
        )
    names = POSITIONAL[model]
    if model in LIST_PARAMETERS and len(numbers) >= len(names):
        singles = len(names) - 1
        return dict(zip(names, [*numbers[:singles], numbers[singles:]], strict=True))
    if len(numbers) > len(names):
        raise RowError(f"A {model} item has {len(names)} parameters, not {len(numbers)}. Clear the others.")
    return dict(zip(names, numbers, strict=False))


def _require_even(scores: list[float], even: list[float]) -> None:
    """Raise a `RowError` if the categories' scoring coefficients, `scores`, differ from the values in `even`.

    `even` has the evenly spaced values of a partial-credit item. An empty `scores` is accepted.
    """
    if scores and (len(scores) != len(even) or any(abs(s - e) > 0.01 for s, e in zip(scores, even, strict=True))):
        raise RowError("Its categories are not scored 0, 1, 2…: the nominal model is not supported.")
