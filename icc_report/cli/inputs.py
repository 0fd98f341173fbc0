"""Read a command's input, which is a bank, a bank with answers, or a file of answers alone."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import icc_report
from icc_report.support.errors import BankError, IccReportError
from icc_report.support.files import YAML_SUFFIXES
from icc_report.support.text import fold

if TYPE_CHECKING:
    from icc_report.core.plugins.registry import Registry


@dataclass(frozen=True)
class InputOptions:
    """The command-line options that say how to read a bank and the answers."""

    reading: "icc_report.ImportOptions"
    models: tuple[str, ...]
    priors: bool
    responses: Path | None
    responses_sheet: str | None
    scoring: dict[str, Any]
    cut_scores: dict[str, str]

    @property
    def files(self) -> list[Path]:
        """The files that these options name: the answers and the keys."""
        return [file for file in (self.responses, *self.scoring.get("key", ())) if file]

    def load(
        self, path: Path, registry: "Registry", *, for_scores: bool = False
    ) -> "tuple[icc_report.Bank, icc_report.ResponseData | None]":
        """Return the bank and the answers, if there are any. If `path` holds answers, estimate the bank from them.

        With `for_scores`, a table that cannot be read as parameters is read as answers, however small it is. With
        `for_scores`, it is also not an error if there are too few answers to estimate parameters.
        """
        from icc_report.bank.cut_scores import parse_cut_options, with_cuts

        try:
            bank, source = self.open(path, registry)
        except BankError:
            if not for_scores or self.responses or path.suffix.lower() in YAML_SUFFIXES:
                raise
            bank, source = None, self._source(path, self.reading.sheet, self.reading.columns)
        if bank and source:
            return bank, icc_report.read_responses(source, bank)
        if bank:
            return with_cuts(bank, parse_cut_options(self.cut_scores, bank)), None
        assert source
        data = icc_report.read_responses(source, model=self.models, plugins=registry)
        if for_scores:
            from icc_report.analysis.calibration.calibrate import calibrate_if_possible

            return calibrate_if_possible(data, self.models, self.priors), data
        return icc_report.calibrate(data, self.models, priors=self.priors), data

    def open(
        self, path: Path, registry: "Registry"
    ) -> "tuple[icc_report.Bank | None, icc_report.ResponseSource | None]":
        """Return the bank and a ResponseSource from which the answers can be read later. Either one may be None."""
        is_yaml = path.suffix.lower() in YAML_SUFFIXES
        if not (self.responses or self.responses_sheet or is_yaml) and (source := self._as_responses(path, registry)):
            return None, source
        if self.priors or len(self.models) > 1:
            raise IccReportError(
                f"{path} holds parameters, so nothing is estimated. Remove --priors and any second --model."
            )
        if not self.responses:
            if self.scoring or self.responses_sheet:
                raise IccReportError(
                    f"{path} holds parameters, but options such as --key and --cells describe a table of answers. "
                    "Pass the answers with --responses FILE, or remove those options."
                )
            return icc_report.load_bank(path, self.reading, plugins=registry), None
        roles = {role: name for role, name in self.reading.columns.items() if is_yaml or _is_only_for_answers(role)}
        fields = {field: name for field, name in self.reading.columns.items() if field not in roles}
        bank = icc_report.load_bank(path, replace(self.reading, columns=fields), plugins=registry)
        return bank, self._source(self.responses, self.responses_sheet, roles)

    def _source(self, path: Path, sheet: str | None, columns: "Mapping[str, str]") -> "icc_report.ResponseSource":
        options = {**self.scoring, "columns": columns, "sheet": sheet, "encoding": self.reading.encoding}
        return icc_report.ResponseSource(icc_report.Responses(path, cut_scores=self.cut_scores, **options))

    def _as_responses(self, path: Path, registry: "Registry") -> "icc_report.ResponseSource | None":
        """Return the file as a source of answers, or None if it holds parameters.

        An option that applies to only one kind of file, such as --key or --D, shows which kind this is. Without such an
        option, the kind is found from the file's content.
        """
        from icc_report.core.responses.options import COLUMN_ROLES
        from icc_report.responses.recognize import holds_responses

        mapped = self.reading.columns
        if replace(self.reading, model=None, sheet=None, encoding=None, columns={}) != icc_report.ImportOptions():
            return None
        is_stated = self.scoring or self.priors or any(map(_is_only_for_answers, mapped))
        if not is_stated and not set(map(fold, mapped)) <= set(COLUMN_ROLES):
            return None
        source = self._source(path, self.reading.sheet, mapped)
        return source if is_stated or holds_responses(source, registry) else None


def _is_only_for_answers(role: str) -> bool:
    """Return whether a role of --map applies only to answers. Item, answer and key also apply to parameters."""
    return fold(role) in ("person", "total", "version", "score")


def import_options(given: dict[str, Any]) -> "icc_report.ImportOptions":
    """Remove the options for importing from a command's arguments, and return them as an ImportOptions."""
    given["columns"] = {field: ",".join(names) for field, names in given["columns"].items()}
    return icc_report.ImportOptions(**{field.name: given.pop(field.name) for field in fields(icc_report.ImportOptions)})
