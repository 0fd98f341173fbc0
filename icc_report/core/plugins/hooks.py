"""The plugin API: the hooks, and the typed values that they return. docs/hooks.md is the reference."""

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
from icc_report.support.language import NOTHING, decimal, heading, rounded
from icc_report.support.language import _ as translate

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from icc_report.core.blocks import Block, Chapter, Document
    from icc_report.core.item_results import ItemAnalysis
    from icc_report.core.responses.exports import Export
    from icc_report.core.responses.layout import LaidOut
    from icc_report.core.responses.source import ResponseSource
    from icc_report.core.results import Analysis
    from icc_report.core.source import Source

PROJECT = "icc_report"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)

Level = Literal["review", "note"]
Output = bytes | Mapping[str, bytes]  # a file, or several by relative path
# No interpreter raises these flags. They are for an item without curves, without evidence, or that has drifted.
NO_PARAMETERS, NO_RESPONSES, DRIFT = "no-parameters", "no-responses", "drift"
MISKEY = "possible-miskey"
CURVE = "curve"  # the family of the flags on how well an item measures
PLACES = ("card", "index", "sheet", "table")


class ContractError(Exception):
    """A plugin broke a rule of this API. `row` is the item at fault among those of one call."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class Parameter:
    """A number, or a list of numbers, that each item of a model carries."""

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
    def is_per_theta(self) -> bool:
        """The normal ogive's `a` is a slope too, though it is not declared as one that D multiplies."""
        return self.slope or self.name == "a"

    @property
    def span(self) -> tuple[float, float]:
        return max(self.at_least, self.above), min(self.at_most, self.below)

    def allows(self, value: float) -> bool:
        return self.at_least <= value <= self.at_most and self.above < value < self.below


@dataclass(frozen=True)
class Lines:
    """A small chart for an item's card: shares from 0 to 1, by their labels, at some values of θ."""

    caption: str
    theta: Sequence[float]
    shares: Mapping[str, Sequence[float]]
    words: str = ""


@dataclass(frozen=True)
class Flag:
    """Something about an item that a reviewer should know."""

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
    """An interpreter's label for an item, with a sentence that explains it."""

    label: str
    text: str
    _: KW_ONLY
    number: float | None = None
    printed: str = ""
    word: str = ""
    title: str = ""


@dataclass(frozen=True)
class Estimation:
    """The unbounded values in which a model is calibrated, if not its own parameters."""

    start: Callable[[Any, Any], ArrayLike]
    parameters: Callable[[Any], Mapping[str, ArrayLike]]
    priors: Callable[[int], Sequence[tuple[float, float]]]
    needs_priors: bool = False
    slope_first: bool = False


@dataclass(frozen=True)
class Model:
    """An item response model. Only `name`, `parameters` and `curve` are needed."""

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
        """The parameters that items may differ in."""
        return {parameter.name: parameter for parameter in self.parameters if parameter.fixed is None}

    @cached_property
    def implied(self) -> dict[str, float]:
        """The value of each parameter that an item need not give."""
        values = {p.name: p.default if p.fixed is None else p.fixed for p in self.parameters}
        return {name: value for name, value in values.items() if value is not None}

    @property
    def has_slope(self) -> bool:
        return any(parameter.is_per_theta for parameter in self.free.values())

    def category_counts(self, values: Mapping[str, Any]) -> set[int]:
        """The number of categories that each of an item's lists implies; a valid item has one."""
        lists = {len(values[p.name]) + (p.per == "step") for p in self.parameters if p.per}
        return lists or {self.categories}


@dataclass(frozen=True)
class Cutoffs:
    """The numbers behind an interpreter's words. A bank may override any finite one."""

    bands: Mapping[str, float] = field(default_factory=dict)
    limits: Mapping[str, float] = field(default_factory=dict)
    source: str = ""

    def __post_init__(self) -> None:
        freeze_fields(self, "bands", "limits")

    def label(self, number: float) -> str:
        """The band of a number as it is printed, to two decimals."""
        printed = rounded(number)
        found = next(iter(self.bands))
        for label, start in self.bands.items():
            if printed >= start:
                found = label
        return found

    def labels_between(self, low: float, high: float) -> list[str]:
        labels = list(self.bands)
        return labels[labels.index(self.label(low)) : labels.index(self.label(high)) + 1]


@dataclass(frozen=True)
class Interpreter:
    """Puts an item into words: at most one verdict, and any number of flags."""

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
        return translate(self.title) or heading(self.name)


@dataclass(frozen=True)
class Statistic:
    """A figure from responses. `compute` takes an ItemSample or, per scale, a Sample."""

    name: str
    compute: Callable[[Any], Any]
    _: KW_ONLY
    per: Literal["item", "scale"] = "item"
    title: str = ""
    description: str = ""
    digits: int = 2
    show: Callable[[Any], str] | None = None
    places: Sequence[str] = PLACES[:3]
    public: bool = False
    translations: Path | None = None

    @property
    def heading(self) -> str:
        return translate(self.title) or heading(self.name)

    def printed(self, value: Any) -> str:
        if isinstance(value, float):
            return decimal(value, self.digits)
        if isinstance(value, Mapping):
            return ", ".join(f"{name} {self.printed(inner)}" for name, inner in value.items())
        if isinstance(value, tuple):
            return ", ".join(map(self.printed, value))
        if isinstance(value, int):
            return f"{value:,}"
        return NOTHING if value is None else str(value)

    def phrase(self, value: Any) -> str:
        """As it stands on a card."""
        return self.show(value) if self.show else f"{self.heading} {self.printed(value)}"


@dataclass(frozen=True)
class WriteOptions:
    """What a writer is told besides the analysis."""

    name: str = "report"
    templates: Path | None = None
    paper: str = "A4"


@dataclass(frozen=True)
class Writer:
    """An output format. With `document` it writes every kind of document, and with `write` only reports."""

    name: str
    suffix: str
    write: Callable[[Analysis, WriteOptions], Output] | None = None
    _: KW_ONLY
    document: Callable[[Document, WriteOptions], Output] | None = None
    recognizes: Callable[[bytes], bool] | None = None  # not used, but plugins for version 0.2 pass it


@dataclass(frozen=True)
class Section:
    """A chapter of the report, after the scales."""

    name: str
    title: str
    template: str | Path = ""
    _: KW_ONLY
    blocks: Callable[[Analysis], Iterable[Block] | Chapter] | None = None
    opening: Callable[[Analysis], str] | None = None
    context: Callable[[Analysis], Mapping[str, object]] | None = None
    figure: Callable[[Analysis, Figure], object] | None = None
    charts: Callable[[Analysis], Iterable[Chart]] | None = None  # for `plot`, if they are more than the chapter shows
    caption: str = ""
    translations: Path | None = None


@dataclass(frozen=True)
class Imported:
    """What an importer understood: a bank as plain data, and notes on how it was read."""

    bank: Mapping[str, Any]
    notes: Sequence[str] = ()
    lines: Sequence[int] = ()


@dataclass(frozen=True)
class Importer:
    """A file layout that becomes a bank."""

    name: str
    recognizes: Callable[[Source], bool]
    read: Callable[[Source], Imported]


@dataclass(frozen=True)
class ResponseImporter:
    """A layout of responses, such as a learning platform's export."""

    name: str
    recognizes: Callable[[ResponseSource], bool]
    read: Callable[[ResponseSource], Export | LaidOut]
    _: KW_ONLY
    translations: Path | None = None


@hookspec
def icc_models() -> Iterable[Model]:  # type: ignore[empty-body]
    """The models that items may name."""


@hookspec
def icc_interpreters() -> Iterable[Interpreter]:  # type: ignore[empty-body]
    """The interpreters that every item passes through."""


@hookspec
def icc_statistics() -> Iterable[Statistic]:  # type: ignore[empty-body]
    """The figures that are computed from responses."""


@hookspec
def icc_importers() -> Iterable[Importer]:  # type: ignore[empty-body]
    """The layouts, besides YAML, that a bank may be read from."""


@hookspec
def icc_response_importers() -> Iterable[ResponseImporter]:  # type: ignore[empty-body]
    """The layouts that responses may be read from."""


@hookspec
def icc_writers() -> Iterable[Writer]:  # type: ignore[empty-body]
    """The output formats, chosen by the file's suffix."""


@hookspec
def icc_sections() -> Iterable[Section]:  # type: ignore[empty-body]
    """Extra chapters of the report."""
