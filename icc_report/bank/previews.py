"""Describe the bank that would result from each possible interpretation of an ambiguous file of parameters.

The descriptions are shown in the error that asks the user to choose an interpretation.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from icc_report.core.bank import Bank
from icc_report.core.source import ImportOptions, Source
from icc_report.support.errors import BankError
from icc_report.support.questions import QuestionError


def preview(source: Source, read: Callable[[Source], Bank], words: Sequence[str]) -> str:
    """Return a short description of the bank that the file gives if `words` are added to the command line.

    `words` is one option, such as ["--D", "1.7"]. If the file still cannot be read, the description says so. The result
    is empty for an option that this module does not know.
    """
    options = _with_words(source.options, words)
    if options is None:
        return ""
    try:
        return _describe(read(source.with_options(options)))
    except QuestionError:
        with suppress(BankError):
            bank = read(source.with_options(replace(options, rest_meta=True)))
            return f"{_describe(bank)}, if no other column is a parameter"
        return "a further question"
    except BankError as error:
        return f"an error: {error.problems[0].message.partition('. ')[0].removesuffix('.')}"


def _with_words(options: ImportOptions, words: Sequence[str]) -> ImportOptions | None:
    """Return a copy of `options` with the command-line option in `words` applied, such as ["--D", "1.7"].

    Return None for an option that is not known here, such as one that a plugin adds.
    """
    match words:
        case ["--map", pair]:
            field, _, column = pair.partition("=")
            columns = f"{options.columns[field]},{column}" if field in options.columns else column
            return replace(options, columns={**options.columns, field: columns})
        case ["--D", constant]:
            return replace(options, D=float(constant))
        case ["--model", model]:
            return replace(options, model=model)
        case ["--step-sign", "minus" | "plus" as sign]:
            return replace(options, step_sign=sign)
        case ["--zeros", "padding" | "steps" as zeros]:
            return replace(options, zeros=zeros)
        case ["--rest-meta"]:
            return replace(options, rest_meta=True)
    return None


def _describe(bank: Bank) -> str:
    """Return the number of items of each model, and the parameters of one item as an example."""
    models = Counter(item.model for item in bank.items).most_common()
    # Most questions are about steps, which a table's first item may not have.
    with_steps = (item for item in bank.items if any(isinstance(value, tuple) for value in item.parameters.values()))
    item = next(with_steps, bank.items[0])
    values = {**item.parameters, "D": bank.scales[item.scale].D}
    return (
        f"{len(bank.items):,} item{'' if len(bank.items) == 1 else 's'}: "
        f"{', '.join(f'{count:,} {model}' for model, count in models)}; "
        f"item {item.id} has {', '.join(f'{name} = {_rounded(value)}' for name, value in values.items())}"
    )


def _rounded(value: float | tuple[float, ...]) -> str:
    return f"[{', '.join(map(_rounded, value))}]" if isinstance(value, tuple) else f"{round(value, 3):g}"
