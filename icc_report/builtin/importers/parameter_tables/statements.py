"""What a table says in words, in titles, footnotes and cells of text, held against how its numbers are read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from icc_report import Question
from icc_report.builtin.importers.collector import Fields
from icc_report.builtin.importers.parameter_tables.blocks import Block, count_numbers
from icc_report.builtin.importers.parameter_tables.headers import Column
from icc_report.builtin.importers.parameter_tables.model_names import LISTS, LOGISTIC, POLYTOMOUS, mentioned
from icc_report.toolkit import SUMMARY, Row, fold, quoted, to_number

CAPTION_NUMBER = re.compile(r"(table|figure|section|version|表)\s*[\d.]+", re.IGNORECASE)
STATED_CONSTANT = re.compile(r"(?<![\d.-])1[.,]7(0\d*)?(?!\.?\d)")
NORMAL_METRIC = re.compile(r"normal[- _](metric|ogive)|probit|正态(量尺|尺度|肩形)", re.IGNORECASE)
OTHER_LIST = (
    "{where} names the model {model}, but the headers give {read}. Pass --model grm or --model gpcm or, "
    "if items differ, give each its model in a column and pass --map model=COLUMN."
)
OTHER_PARAMETERS = (
    "{where} names the model {model}, but the parameters are those of {read}. Pass --model {read} to read them as they "
    "are, or put a column right with --map FIELD=COLUMN, where FIELD is a, c, u or meta."
)


class Statement(NamedTuple):
    """A model that the table names, outside its column of models."""

    model: str
    where: str  # as the subject of a sentence
    line: int | None = None  # of a title or footnote


class StatedModels:
    """The models that one table's words name."""

    def __init__(self, notes: Sequence[Row], columns: Sequence[Column], rows: Sequence[Row]) -> None:
        self.of_table = [
            Statement(model, "This line", note.line) for note in notes for model in mentioned(" ".join(note.cells))
        ]
        self.of_row: dict[int, list[Statement]] = {}
        for line, header, cell in text_cells(columns, rows):
            for model in mentioned(cell):
                self.of_row.setdefault(line, []).append(Statement(model, f"The column {quoted(header)}"))
        self.all = [*self.of_table, *(statement for row in self.of_row.values() for statement in row)]
        self.polytomous = {"gpcm" if each.model == "pcm" else each.model for each in self.all} & POLYTOMOUS

    def answer(self, otherwise: str) -> tuple[str, ...]:
        """--model holds for every row, so it is offered only if one model would suit them all."""
        models = sorted(self.polytomous) or [otherwise]
        return ("--model", models[0]) if len(models) == 1 and models[0] in LISTS else ()

    def doubt_about_list(self, line: int, read: str) -> Question | None:
        """`read` is steps or thresholds, as the headers have it. A row's own words come before the title's."""
        named = [each for each in self.of_row.get(line, ()) if each.model in POLYTOMOUS]
        named = named or [each for each in self.of_table if each.model in POLYTOMOUS]
        if not named or any(LISTS.get(each.model) == read for each in named):
            return None
        meaning = "graded thresholds" if read == "thresholds" else "partial-credit steps"
        text = OTHER_LIST.format(where=named[0].where, model=named[0].model, read=meaning)
        return Question(text, self.answer(named[0].model), named[0].line)

    def doubt_about_parameters(self, items: Sequence[Fields]) -> Question | None:
        """A title such as 3PL holds for the table as a whole, as some of its items may have no guessing."""
        named = [each for each in self.of_table if each.model in LOGISTIC]
        items = [item for item in items if "b" in item and "model" not in item]
        if not named or not items:
            return None
        given = {name for item in items for name in item.keys() & LOGISTIC["4pl"]}
        has_one_slope = len({item.get("a") for item in items}) == 1  # which a 1PL may have, and a 2PL need not show
        excused = {"a"} if has_one_slope else set()
        if any(LOGISTIC[each.model] - excused == given - excused for each in named):
            return None
        read = next(model for model, parameters in LOGISTIC.items() if given <= parameters)
        text = OTHER_PARAMETERS.format(where=named[0].where, model=named[0].model, read=read)
        return Question(text, (), named[0].line)


def text_cells(columns: Sequence[Column], rows: Sequence[Row]) -> Iterator[tuple[int, str, str]]:
    """The line, header and text of each cell that describes an item, unless the user has said what its column is."""
    for column in columns:
        if column.field in ("meta", "scale") and not column.is_chosen:
            for row in rows:
                cell = row.cells[column.at].strip()
                if cell and to_number(cell) is None:
                    yield row.line, column.header, cell


def notes_of_blocks(rows: Sequence[Row], blocks: Sequence[Block]) -> list[list[Row]]:
    """Each table's lines that are no items. Those between two tables count as the title of the lower one."""
    notes: list[list[Row]] = [[] for _ in blocks]
    items = {row.line for block in blocks for row in block.rows if _is_item(row)}
    last_lines = [max([block.header.line, *(row.line for row in block.rows if row.line in items)]) for block in blocks]
    at = 0
    for row in rows:
        if at + 1 < len(blocks) and row.line > last_lines[at]:
            at += 1
        if row.line not in items:
            notes[at].append(row)
    return notes


def _is_item(row: Row) -> bool:
    """A footnote has no cell that is a number, or only the constant that it states."""
    numbers = [cell for cell in row.cells if to_number(cell) is not None]
    states_constant = len(numbers) == 1 and re.search(r"\bD\b|[Cc]onstant|常数", row.cells[0])
    return bool(numbers) and not states_constant


def doubt_about_metric(
    notes: Iterable[Row], cells: Iterable[tuple[int, str, str]], any_logistic: bool
) -> Question | None:
    """A title, header, footnote or cell may say that D is not the 1 that we would take."""
    texts = []
    for row in notes:
        if count_numbers(row) > 2 or SUMMARY.fullmatch(fold(row.cells[0])):
            continue
        text = CAPTION_NUMBER.sub("", ",".join(row.cells))
        if found := STATED_CONSTANT.search(text):
            constant = f"{to_number(found[0]):g}"
            advice = f"This line says {constant}, the usual scaling constant. Pass --D {constant} to use it, or --D 1."
            return Question(advice, ("--D", constant), row.line)
        texts.append((row.line, text))
    if not any_logistic:
        return None
    texts += [(line, f"{cell} {header}") for line, header, cell in cells]  # so that "normal" under "Metric" is found
    for line, text in texts:
        if found := NORMAL_METRIC.search(text):
            advice = f"This line says {quoted(found[0])}. Pass --D 1.7 or --model normal-ogive for that, or --D 1."
            return Question(advice, ("--D", "1.7"), line)
    return None
