"""Questions about a file that can be read in several ways. A question lists the readings, and favours none."""

import re
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from icc_report.support.errors import BankError, IccReportError, Problem

MOST_TRIED = 12  # readings, as each is tried on the whole file


class Reading(NamedTuple):
    """One way to read a file."""

    meaning: str
    options: tuple[str, ...] = ()  # words of the command line. Without any, `meaning` says what to do
    result: str = ""  # what the file would then give

    def __str__(self) -> str:
        chosen_by = f": {shell_words(self.options)}" if self.options else ""
        return self.meaning + chosen_by + (f"\n     That gives {self.result}." if self.result else "")


class Question(NamedTuple):
    """Something that a file leaves in doubt, and that would change a number."""

    text: str
    readings: tuple[Reading, ...] = ()
    line: int | None = None

    def __str__(self) -> str:
        return "\n".join([self.text, *(f"  {number}. {each}" for number, each in enumerate(self.readings, 1))])


class QuestionError(BankError):
    """Every question about a file. Options settle them."""

    def __init__(self, file: str, questions: Iterable[Question]) -> None:
        self.file, self.questions = file, list(dict.fromkeys(questions))
        super().__init__(Problem(file, question.line, None, str(question)) for question in self.questions)
        self.args = (file, self.questions)

    def with_results(self, result_of: Callable[[Sequence[str]], str]) -> "QuestionError":
        """Return the same questions with each reading's result. `result_of` reads the file with further options."""
        readings = [each for question in self.questions for each in question.readings if each.options]
        readings = [each for each in readings if not each.result]
        results = {}
        for reading in readings[:MOST_TRIED]:
            with suppress(IccReportError):  # choosing that reading shows the error itself
                results[reading] = reading._replace(result=result_of(reading.options))
        questions = [
            question._replace(readings=tuple(results.get(each, each) for each in question.readings))
            for question in self.questions
        ]
        return QuestionError(self.file, questions)


def shell_words(words: Iterable[object]) -> str:
    """Return words quoted for this system's command line. cmd.exe knows only double quotes."""
    texts = list(map(str, words))
    if sys.platform != "win32":
        return shlex.join(texts)
    return " ".join(
        text if re.fullmatch(r"[\w.:=/\\-]+", text) else '"' + text.replace('"', '""') + '"' for text in texts
    )
