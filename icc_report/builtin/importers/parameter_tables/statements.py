"""Check that the model and the D assumed for a table agree with what its titles, footnotes and text cells say."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from icc_report import Question
from icc_report.builtin.importers.collector import Fields
from icc_report.builtin.importers.parameter_tables.find_tables import SheetTable, count_numbers
from icc_report.builtin.importers.parameter_tables.headers import Column
from icc_report.builtin.importers.parameter_tables.model_names import LIST_PARAMETERS, LOGISTIC, POLYTOMOUS, mentioned
from icc_report.internal import Reading
from icc_report.toolkit import SUMMARY, Row, fold, quoted, to_number

CAPTION_NUMBER = re.compile(r"(table|figure|section|version|表)\s*[\d.]+", re.IGNORECASE)
STATED_CONSTANT = re.compile(r"(?<![\d.-])1[.,]7(0\d*)?(?!\.?\d)")
NORMAL_METRIC = re.compile(r"normal[- _](metric|ogive)|probit|正态(量尺|尺度|肩形)", re.IGNORECASE)
MODEL_COLUMN = "Give each item its model in a column headed 'model'."
LIST_MODELS = (
    Reading("They are graded thresholds", ("--model", "grm")),
    Reading("They are partial-credit steps", ("--model", "gpcm")),
    Reading(f"The items differ. {MODEL_COLUMN}"),
)
D_IS_ONE = Reading("The curves are logistic, with D = 1", ("--D", "1"))


class Statement(NamedTuple):
    """A mention of a model anywhere in a table except in its column of models."""

    model: str
    where: str  # worded as the subject of a sentence, such as "This line"
    line: int | None = None  # only for a title or a footnote


class StatedModels:
    """The models that are mentioned in one table's titles, footnotes and text cells."""

    def __init__(self, notes: Sequence[Row], columns: Sequence[Column], rows: Sequence[Row]) -> None:
        self.of_table = [
            Statement(model, "This line", note.line) for note in notes for model in mentioned(" ".join(note.cells))
        ]
        self.of_row: dict[int, list[Statement]] = {}
        for line, header, cell in text_cells(columns, rows):
            for model in mentioned(cell):
                self.of_row.setdefault(line, []).append(Statement(model, f"The column {quoted(header)}"))

    def question_about_list(self, line: int, read: str) -> Question | None:
        """Return a question for the user if a model that the table mentions does not fit the item on `line`, or None.

        `read` says whether the item's values were read as "steps" or as "thresholds". For example, steps do not fit the
        title 'Graded response model'. A model that is mentioned in the item's row takes precedence over one in the
        title.
        """
        named = [each for each in self.of_row.get(line, ()) if each.model in POLYTOMOUS]
        named = named or [each for each in self.of_table if each.model in POLYTOMOUS]
        if not named or any(LIST_PARAMETERS.get(each.model) == read for each in named):
            return None
        meaning = "graded thresholds" if read == "thresholds" else "partial-credit steps"
        text = f"{named[0].where} names the model {named[0].model}, but the headers give {meaning}."
        return Question(text, LIST_MODELS, named[0].line)

    def question_about_parameters(self, items: Sequence[Fields], given_model: str) -> Question | None:
        """Return a question for the user if a title such as '3PL' does not fit the items' parameters, or None.

        The title is compared with the table as a whole, because some items of a 3PL table may have no guessing.
        """
        named = [each for each in self.of_table if each.model in LOGISTIC]
        items = [item for item in items if "b" in item and "model" not in item]
        if not named or not items:
            return None
        given = {name for item in items for name in item.keys() & LOGISTIC["4pl"]}
        # A slope that all items share fits both the 1PL and the 2PL.
        has_one_slope = len({item.get("a") for item in items}) == 1
        ignored = {"a"} if has_one_slope else set()
        if any(LOGISTIC[each.model] - ignored == given - ignored for each in named):
            return None
        read = next(model for model, parameters in LOGISTIC.items() if given <= parameters)
        text = f"{named[0].where} names the model {named[0].model}, but the parameters are those of {read}."
        meaning = "The parameters are right as they are"
        # --model takes only one model, so it cannot answer this question if it was already given.
        are_right = Reading(f"{meaning}. {MODEL_COLUMN}") if given_model else Reading(meaning, ("--model", read))
        are_wrong = Reading("A column is missing or misread. Add it, or name it with --map FIELD=COLUMN.")
        return Question(text, (are_right, are_wrong), named[0].line)


def text_cells(columns: Sequence[Column], rows: Sequence[Row]) -> Iterator[tuple[int, str, str]]:
    """Yield (line number, header, text) for each cell of text in the columns of scale names and extra information.

    These cells may mention a model or a metric. Numbers are skipped, and so are the columns that the user named with
    --map.
    """
    for column in columns:
        if column.field in ("meta", "scale") and not column.is_mapped:
            for row in rows:
                cell = row.cells[column.position].strip()
                if cell and to_number(cell) is None:
                    yield row.line, column.header, cell


def notes_of_tables(rows: Sequence[Row], tables: Sequence[SheetTable]) -> list[list[Row]]:
    """Return each table's rows that are not items, such as its title, header and footnotes.

    Rows between two tables count as the title of the lower table.
    """
    notes: list[list[Row]] = [[] for _ in tables]
    items = {row.line for table in tables for row in table.rows if _is_item(row)}
    last_lines = [max([table.header.line, *(row.line for row in table.rows if row.line in items)]) for table in tables]
    index = 0
    for row in rows:
        if index + 1 < len(tables) and row.line > last_lines[index]:
            index += 1
        if row.line not in items:
            notes[index].append(row)
    return notes


def _is_item(row: Row) -> bool:
    """Return whether a row seems to be an item: it has a number, and is not a note such as 'D, 1.7'."""
    numbers = [cell for cell in row.cells if to_number(cell) is not None]
    states_constant = len(numbers) == 1 and re.search(r"\bD\b|[Cc]onstant|常数", row.cells[0])
    return bool(numbers) and not states_constant


def question_about_metric(
    notes: Iterable[Row], cells: Iterable[tuple[int, str, str]], items: Sequence[Fields]
) -> Question | None:
    """Return a question for the user if the table's text suggests that the scaling constant D is not 1, or None.

    Such text is "1.7" in a title, header or footnote, or words such as "normal metric" there or in a cell.
    """
    texts = []
    for row in notes:
        if count_numbers(row) > 2 or SUMMARY.fullmatch(fold(row.cells[0])):
            continue
        text = CAPTION_NUMBER.sub("", ",".join(row.cells))
        if found := STATED_CONSTANT.search(text):
            constant = f"{to_number(found[0]):g}"
            text = f"This line says {constant}, the usual scaling constant."
            return Question(text, (D_IS_ONE, _reading_with_constant(constant)), row.line)
        texts.append((row.line, text))
    if not {item.get("model", "") for item in items} & {"", *LOGISTIC, *LIST_PARAMETERS}:
        return None
    texts += [(line, f"{cell} {header}") for line, header, cell in cells]  # so that "normal" under "Metric" is found
    for line, text in texts:
        if found := NORMAL_METRIC.search(text):
            readings = [D_IS_ONE, _reading_with_constant("1.7")]
            if all("b" in item and "model" not in item for item in items):
                readings.append(Reading("The curves are normal ogives", ("--model", "normal-ogive")))
            return Question(f"This line says {quoted(found[0])}.", tuple(readings), line)
    return None


def _reading_with_constant(constant: str) -> Reading:
    return Reading(f"The curves are logistic, with D = {constant}", ("--D", constant))
