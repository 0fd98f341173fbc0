"""The plugin API: the hooks, and the types of the values that they return."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pluggy

from icc_report.core.blocks import Chart
from icc_report.support.frozen import freeze_fields
from icc_report.support.language import NO_VALUE_DASH, decimal, heading, rounded
from icc_report.support.language import _ as translate

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from icc_report.core.blocks import Block, Chapter, Document
    from icc_report.core.item_results import ItemAnalysis
    from icc_report.core.responses.exports import Export
    from icc_report.core.responses.layout import TableWithLayout
    from icc_report.core.responses.source import ResponseSource
    from icc_report.core.results import Analysis
    from icc_report.core.source import Source

PROJECT = "icc_report"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

Level = Literal["review", "note"]  # the level of a flag
Output = bytes | Mapping[str, bytes]  # the bytes of one file, or of several files by their relative paths
# The codes of the flags that come from the analysis itself, and not from an interpreter.
NO_PARAMETERS, NO_RESPONSES, DRIFT = "no-parameters", "no-responses", "drift"
MISKEY = "possible-miskey"
CURVE = "curve"  # the family of the flags that say how well an item measures
SHOWN_IN = ("card", "index", "sheet", "table")  # the values that Statistic.places may have


class ContractError(Exception):
    """The error for a plugin that breaks a rule of this API.

    If one call handled several items, `row` is the index of the item that caused the error.
    """

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class Parameter:
    """One parameter of a `Model`: a number, or a list of numbers, that each item has.

    - `name`: its key in a bank, and its keyword in the model's functions.
    - `slope`: whether the model's functions receive it multiplied by the scaling constant D.
    - `location`: whether it is a position on θ. A model must declare its locations in order to be linked.
    - `per`: if given, the parameter is a list with one value for each "category" or for each "step" between categories.
    - `default`: its value if an item does not give it.
    - `fixed`: the only value that it may have.
    - `at_least`, `above`, `at_most`, `below`: its bounds. A value outside them is an error.
    - `example`: a typical value or list. The default is 1 for a slope, and 0 otherwise.
    - `description`: the help that text editors show for it.
    """

    name: str
    _: KW_ONLY
    slope: bool = False
    location: bool = False
    per: Literal["step", "category"] | None = None
    default: float | None = None
    fixed: float | None = None
    at_least: float = -math.inf
    above: float = -math.inf
    at_most: float = math.inf
    below: float = math.inf
    example: float | Sequence[float] | None = None
    description: str = ""

    @property
    def acts_as_slope(self) -> bool:
        """Whether the parameter is a slope, and so changes with the unit of θ.

        This includes the normal ogive's `a`, which is not declared with `slope` because D does not multiply it.
        """
        return self.slope or self.name == "a"

    @property
    def span(self) -> tuple[float, float]:
        """The lower and the upper bound, which may be infinite."""
        return max(self.at_least, self.above), min(self.at_most, self.below)

    def allows(self, value: float) -> bool:
        """Return whether a value is within the bounds."""
        return self.at_least <= value <= self.at_most and self.above < value < self.below


@dataclass(frozen=True)
class Lines:
    """A small line chart that a `Flag` adds to an item's card.

    - `caption`: the chart's caption.
    - `theta`: the values of θ on the horizontal axis.
    - `shares`: for each line's label, its values from 0 to 1 at those θs.
    - `words`: optional text to show beside the chart.
    """

    caption: str
    theta: Sequence[float]
    shares: Mapping[str, Sequence[float]]
    words: str = ""


@dataclass(frozen=True)
class Flag:
    """A problem or a remark about an item, which a reviewer should see.

    - `code`: the flag's name, such as "long-stem", which an item's `accept` uses to accept the flag.
    - `level`: "review" if someone should act, and "note" if not.
    - `text`, `advice`: a sentence that says what was found, and one that says what to do.
    - `severity`: a number by which flags are sorted, the highest first. The built-in flags range from 0 to 100.
    - `title`: the flag's heading. The default is made from the code.
    - `family`: an item's flags with the same family are shown as one `Finding`.
    - `lines`: a `Lines` chart for the card.
    - `accepted`: None unless the flag has been accepted, and then the reason. icc-report sets this.
    - `suggested_key`: the key that the flag proposes, for tables and JSON.
    """

    code: str
    level: Level
    text: str
    advice: str = ""
    _: KW_ONLY
    severity: float = 0
    title: str = ""
    family: str = ""
    lines: Lines | None = field(default=None, hash=False)
    accepted: str | None = None
    suggested_key: str = ""


@dataclass(frozen=True)
class Verdict:
    """An interpreter's label for an item, with a sentence that explains the label.

    - `label`: one or two English words, such as "easy".
    - `text`: the sentence.
    - `number`, `printed`: the number that the label is based on, and that number as text.
    - `word`: the text to show in place of the label.
    - `title`: the heading to show in place of the interpreter's title.
    """

    label: str
    text: str
    _: KW_ONLY
    number: float | None = None
    printed: str = ""
    word: str = ""
    title: str = ""


@dataclass(frozen=True)
class Estimation:
    """Instructions for calibrating a `Model` by estimating unbounded values, from which its parameters are computed.

    For example, a model with thresholds may be estimated as a slope and intercepts.

    - `start`: a function of `(shares, signs)` that returns the starting values, with the shape (values, items).
      `shares` has each category's share of the answers, and `signs` has 1 for each item, or -1 if the item correlates
      negatively with the others.
    - `parameters`: a function that takes the values, with the shape (values, items, 1), and returns a dict of
      parameters.
    - `priors`: a function of the number of categories that returns each value's normal prior as (mean, SD).
    - `needs_priors`: whether the priors are always used.
    - `slope_first`: whether the first value is a slope, which may be shrunk towards the other slopes if the sample is
      small.
    """

    start: Callable[[Any, Any], ArrayLike]
    parameters: Callable[[Any], Mapping[str, ArrayLike]]
    priors: Callable[[int], Sequence[tuple[float, float]]]
    needs_priors: bool = False
    slope_first: bool = False


@dataclass(frozen=True)
class Model:
    """An item response model. Only `name`, `parameters` and `curve` are required.

    - `name`, `aliases`: the names by which an item's `model` selects it.
    - `parameters`: a list of `Parameter`.
    - `curve`: a function of `(theta, **parameters)`. With two categories it returns the probability of the upper one;
      with more, the probability of each category along axis 0. It is called for many items at once: `theta` has the
      shape (items or 1, points), a number has (items, 1), and a list has (length, items, 1).
    - `title`, `formula`: its full name and its formula in LaTeX, for the report's section on method.
    - `categories`: the number of categories, if no list parameter determines it.
    - `ordered`: False if the categories are not scores. There is then no expected score.
    - `derivative`: a function like `curve` that returns the exact slope in θ. The default is numerical.
    - `traits`: a function of `(**parameters)` that returns a dict with any of "discrimination", "difficulty" and
      "guessing". A trait that it omits is read from the curve.
    - `check`: a function of one item's `(**parameters)` that returns a message if they are impossible together.
    - `inspect`: a function of an `ItemAnalysis` that yields the model's own flags.
    - `flags`: a sentence that gives the rule of each of those flags, by the flag's code.
    - `working`: a function like `curve` that returns the formula's intermediate values by name, for `icc-report curve`
      to print.
    - `estimation`: an `Estimation`, if calibration should estimate other values, such as intercepts, in place of the
      parameters.
    - `inferred`: if this dict is given, an item that names no model may get this model. It has the value of each
      parameter that such an item may omit.
    - `translations`: a folder of .po catalogues.
    """

    name: str
    parameters: Sequence[Parameter]
    curve: Callable[..., ArrayLike]
    _: KW_ONLY
    title: str = ""
    formula: str = ""
    aliases: Sequence[str] = ()
    categories: int = 2
    ordered: bool = True
    derivative: Callable[..., ArrayLike] | None = None
    traits: Callable[..., Mapping[str, ArrayLike | None]] | None = None
    check: Callable[..., str | None] | None = None
    inspect: Callable[[ItemAnalysis], Iterable[Flag]] | None = None
    flags: Mapping[str, str] = field(default_factory=dict)
    working: Callable[..., Mapping[str, ArrayLike]] | None = None
    estimation: Estimation | None = None
    inferred: Mapping[str, float] | None = None
    translations: Path | None = None

    @cached_property
    def free(self) -> dict[str, Parameter]:
        """The parameters that are not fixed, by name."""
        return {parameter.name: parameter for parameter in self.parameters if parameter.fixed is None}

    @cached_property
    def implied(self) -> dict[str, float]:
        """The default or fixed value of each parameter that has one, by name."""
        values = {p.name: p.default if p.fixed is None else p.fixed for p in self.parameters}
        return {name: value for name, value in values.items() if value is not None}

    @property
    def has_slope(self) -> bool:
        """Whether the model has a slope that is not fixed."""
        return any(parameter.acts_as_slope for parameter in self.free.values())

    def category_counts(self, values: Mapping[str, Any]) -> set[int]:
        """Return the numbers of categories that an item's list parameters imply. A valid item gives one number."""
        counts = {len(values[p.name]) + (1 if p.per == "step" else 0) for p in self.parameters if p.per}
        return counts or {self.categories}


@dataclass(frozen=True)
class Cutoffs:
    """The cut-offs by which an `Interpreter` chooses its labels and flags. A bank may override any finite one.

    - `bands`: the value from which each label applies, in rising order, such as `{"low": 0, "high": 1.35}`.
    - `limits`: any other cut-offs, by name.
    - `source`: where the cut-offs come from, for the report's section on method.
    """

    bands: Mapping[str, float] = field(default_factory=dict)
    limits: Mapping[str, float] = field(default_factory=dict)
    source: str = ""

    def __post_init__(self) -> None:
        freeze_fields(self, "bands", "limits")

    def label(self, number: float) -> str:
        """Return the label of the band that a number falls in, after rounding it to two decimals as it is printed."""
        printed = rounded(number)
        found = next(iter(self.bands))
        for label, start in self.bands.items():
            if printed >= start:
                found = label
        return found

    def labels_between(self, low: float, high: float) -> list[str]:
        """Return the labels of all the bands that the interval from `low` to `high` touches."""
        labels = list(self.bands)
        return labels[labels.index(self.label(low)) : labels.index(self.label(high)) + 1]


@dataclass(frozen=True)
class Interpreter:
    """A rule that describes each item in words, with at most one `Verdict` and any number of `Flag`s.

    - `name`: its key in JSON, in tables and in a bank's `cutoffs`.
    - `interpret`: a function of an `ItemAnalysis` that returns or yields the verdict and flags, or returns None.
    - `title`: its heading. The default is made from the name.
    - `description`: what its number means, for the report's section on method.
    - `cutoffs`: its default `Cutoffs`. The cut-offs that apply, after any overrides by the bank, are in
      `result.cutoffs[name]`.
    - `flags`: a sentence that gives the rule of each flag, by the flag's code. A bank can accept only these flags.
    - `replaces`: whether it replaces the built-in interpreter that has the same name.
    - `needs_responses`: whether it is called only for items that have `evidence`.
    - `translations`: a folder of .po catalogues.
    """

    name: str
    interpret: Callable[[ItemAnalysis], Iterable[Verdict | Flag] | Verdict | Flag | None]
    _: KW_ONLY
    title: str = ""
    description: str = ""
    cutoffs: Cutoffs = field(default_factory=Cutoffs)
    flags: Mapping[str, str] = field(default_factory=dict)
    replaces: bool = False
    needs_responses: bool = False
    translations: Path | None = None

    @property
    def heading(self) -> str:
        """The translated title, or a heading made from the name."""
        return translate(self.title) or heading(self.name)


@dataclass(frozen=True)
class Statistic:
    """A statistic that is computed from responses, for each item or for each scale.

    - `name`: its key in `evidence`, in JSON and in tables.
    - `compute`: a function of an `ItemSample` or, for a scale, of a `Sample`. It returns a number, a text or None, or
      tuples and dicts of those. The value is published, so it must not describe a single person.
    - `per`: "item" or "scale".
    - `title`: its heading. The default is made from the name.
    - `description`: its definition, for the report's section on method.
    - `digits`: the decimals with which it is printed.
    - `show`: a function of the value that returns the whole phrase for a card, which may be empty.
    - `places`: where it is shown: any of "card" (the item's card), "index" (the chapter "Index of items") and "sheet"
      (the workbook and CSV). A list of dicts can instead have "table", which gives it a sheet of its own. JSON always
      has the statistic.
    - `public`: whether a redacted report keeps it.
    - `translations`: a folder of .po catalogues.
    """

    name: str
    compute: Callable[[Any], Any]
    _: KW_ONLY
    per: Literal["item", "scale"] = "item"
    title: str = ""
    description: str = ""
    digits: int = 2
    show: Callable[[Any], str] | None = None
    places: Sequence[str] = ("card", "index", "sheet")
    public: bool = False
    translations: Path | None = None

    @property
    def heading(self) -> str:
        """The translated title, or a heading made from the name."""
        return translate(self.title) or heading(self.name)

    def printed(self, value: Any) -> str:
        """Return a value of the statistic as text."""
        if isinstance(value, float):
            return decimal(value, self.digits)
        if isinstance(value, Mapping):
            return ", ".join(f"{name} {self.printed(inner)}" for name, inner in value.items())
        if isinstance(value, tuple):
            return ", ".join(map(self.printed, value))
        if isinstance(value, int):
            return f"{value:,}"
        return NO_VALUE_DASH if value is None else str(value)

    def phrase(self, value: Any) -> str:
        """Return the phrase that a card shows for a value: the result of `show`, or else the heading and the value."""
        return self.show(value) if self.show else f"{self.heading} {self.printed(value)}"


@dataclass(frozen=True)
class WriteOptions:
    """The options that a `Writer` receives.

    - `name`: the name of the output file.
    - `templates`: the user's folder of templates, or None.
    - `paper`: the paper size, such as "A4".
    """

    name: str = "report"
    templates: Path | None = None
    paper: str = "A4"


@dataclass(frozen=True)
class Writer:
    """An output format, which is chosen by the suffix of the output's name.

    - `name`, `suffix`: the format's name, and its suffix with the dot, such as ".txt".
    - `write`: a function of `(analysis, options)`, which writes only reports.
    - `document`: a function of `(document, options)`, which writes reports, comparisons and linkings.
    - `recognizes`: not used. It is accepted because plugins for version 0.2 pass it.

    At least one of `write` and `document` is required. If both are given, a report uses `write`. Each receives
    `WriteOptions`, and returns the file's bytes. To write several files, return a dict of bytes by relative path that
    includes `options.name`.
    """

    name: str
    suffix: str
    write: Callable[[Analysis, WriteOptions], Output] | None = None
    _: KW_ONLY
    document: Callable[[Document, WriteOptions], Output] | None = None
    recognizes: Callable[[bytes], bool] | None = None


@dataclass(frozen=True)
class Section:
    """A chapter that a plugin adds to the report, after the chapters on the scales.

    - `name`, `title`: its key in JSON, and its heading.
    - `template`: a Jinja template for HTML, as text or as a `Path`. The template can use `analysis`.
    - `blocks`: a function of the analysis that returns the chapter's blocks, or a whole `Chapter`.
    - `opening`: a function of the analysis that returns a sentence for the summary at the top of the report, which may
      be empty.
    - `context`: a function of the analysis that returns more variables for the template.
    - `figure`, `caption`: a function of `(analysis, figure)` that draws on a matplotlib `Figure`, and its caption.
    - `charts`: a function of the analysis that returns the charts for `plot`, if they differ from the charts in the
      chapter.
    - `translations`: a folder of .po catalogues.

    The chapter shows the template, then the figure, then the blocks. An empty chapter is left out. Prefer blocks,
    because their tables also appear in JSON and in the workbook.
    """

    name: str
    title: str
    template: str | Path = ""
    _: KW_ONLY
    blocks: Callable[[Analysis], Iterable[Block] | Chapter] | None = None
    opening: Callable[[Analysis], str] | None = None
    context: Callable[[Analysis], Mapping[str, object]] | None = None
    figure: Callable[[Analysis, Figure], object] | None = None
    charts: Callable[[Analysis], Iterable[Chart]] | None = None
    caption: str = ""
    translations: Path | None = None


@dataclass(frozen=True)
class Imported:
    """The result of an `Importer`: a bank as plain data, with notes on how the file was read.

    - `bank`: dicts and lists shaped like a bank's YAML. They are validated like any other bank.
    - `notes`: sentences on how the file was read.
    - `lines`: the line of the file that each item came from.
    """

    bank: Mapping[str, Any]
    notes: Sequence[str] = ()
    lines: Sequence[int] = ()


@dataclass(frozen=True)
class Importer:
    """A reader for one layout of a file of item parameters.

    - `name`: the name by which `--preset` selects it.
    - `recognizes`: a function of a `Source` that returns True only if the file certainly has this layout.
    - `read`: a function of a `Source` that returns an `Imported`.
    """

    name: str
    recognizes: Callable[[Source], bool]
    read: Callable[[Source], Imported]


@dataclass(frozen=True)
class ResponseImporter:
    """A reader for one layout of a file of responses, such as the export of a learning platform.

    - `name`: its name in `icc-report plugins list` and in errors.
    - `recognizes`: a function of a `ResponseSource` that returns True only if the file certainly has this layout.
    - `read`: a function of a `ResponseSource` that returns an `Export`. icc-report then chooses the items, applies the
      keys and the missing codes, and marks the answers.
    - `translations`: a folder of .po catalogues.
    """

    name: str
    recognizes: Callable[[ResponseSource], bool]
    read: Callable[[ResponseSource], Export | TableWithLayout]
    _: KW_ONLY
    translations: Path | None = None


@hookspec
def icc_models() -> Iterable[Model]:  # type: ignore[empty-body]
    """Return the item response models that the plugin adds."""


@hookspec
def icc_interpreters() -> Iterable[Interpreter]:  # type: ignore[empty-body]
    """Return the interpreters that the plugin adds, which give each item a verdict or flags."""


@hookspec
def icc_statistics() -> Iterable[Statistic]:  # type: ignore[empty-body]
    """Return the statistics that the plugin computes from responses."""


@hookspec
def icc_importers() -> Iterable[Importer]:  # type: ignore[empty-body]
    """Return the plugin's readers for files of item parameters."""


@hookspec
def icc_response_importers() -> Iterable[ResponseImporter]:  # type: ignore[empty-body]
    """Return the plugin's readers for files of responses."""


@hookspec
def icc_writers() -> Iterable[Writer]:  # type: ignore[empty-body]
    """Return the output formats that the plugin adds."""


@hookspec
def icc_sections() -> Iterable[Section]:  # type: ignore[empty-body]
    """Return the chapters that the plugin adds to the report."""
