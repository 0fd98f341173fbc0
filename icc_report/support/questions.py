"""Questions to the user about a file that can be understood in several ways.

A question lists the possible ways to read the file, each as a `Reading`, and recommends none of them.
"""

import re
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from icc_report.support.errors import BankError, IccReportError, Problem

MOST_READINGS_TRIED = 12  # trying a reading means reading the whole file again


class Reading(NamedTuple):
    """One way to read a file, which is one possible answer to a `Question`.

    - `meaning`: a sentence that describes this way of reading the file. If `options` is empty, the sentence says what
      the user must do.
    - `options`: the command-line arguments that make icc-report read the file in this way.
    - `result`: a short description of what is found when the file is read in this way, or "" if that is not known.
    """

    meaning: str
    options: tuple[str, ...] = ()
    result: str = ""

    def __str__(self) -> str:
        chosen_by = f": {shell_words(self.options)}" if self.options else ""
        return self.meaning + chosen_by + (f"\n     That gives {self.result}." if self.result else "")


class Question(NamedTuple):
    """A question about a file that can be read in several ways, where the choice would change the results.

    - `text`: the question.
    - `readings`: the possible answers. Each has a `meaning`, the command-line `options` that select it, and the
      `result` that it would give.
    - `line`: the line of the file that the question is about, or None.
    """

    text: str
    readings: tuple[Reading, ...] = ()
    line: int | None = None

    def __str__(self) -> str:
        return "\n".join([self.text, *(f"  {number}. {each}" for number, each in enumerate(self.readings, 1))])


class QuestionError(BankError):
    """The error for a file that can be read in several ways, so that the user must choose.

    `file` is the file's name, and `questions` lists every `Question`. To answer one, read the file again with the
    `options` of one entry of its `readings`.
    """

    def __init__(self, file: str, questions: Iterable[Question]) -> None:
        self.file, self.questions = file, list(dict.fromkeys(questions))
        super().__init__(Problem(file, question.line, None, str(question)) for question in self.questions)
        self.args = (file, self.questions)

    def with_results(self, result_of: Callable[[Sequence[str]], str]) -> "QuestionError":
        """Return a copy of the error in which each `Reading` has its `result` filled in.

        `result_of` reads the file with the given command-line arguments added, and describes what it finds.
        """
        readings = [each for question in self.questions for each in question.readings if each.options]
        readings = [each for each in readings if not each.result]
        results = {}
        for reading in readings[:MOST_READINGS_TRIED]:
            with suppress(IccReportError):  # the user sees this error on choosing the reading
                results[reading] = reading._replace(result=result_of(reading.options))
        questions = [
            question._replace(readings=tuple(results.get(each, each) for each in question.readings))
            for question in self.questions
        ]
        return QuestionError(self.file, questions)


def shell_words(words: Iterable[object]) -> str:
    """Return the arguments as one command line, quoted for this system's shell.

    On Windows they get double quotes, because cmd.exe does not understand single quotes.
    """
    texts = list(map(str, words))
    if sys.platform != "win32":
        return shlex.join(texts)
    return " ".join(
        text if re.fullmatch(r"[\w.:=/\\-]+", text) else '"' + text.replace('"', '""') + '"' for text in texts
    )
