"""What build and check work on: a bank, perhaps with responses, or a file of responses that is calibrated first."""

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
class Subject:
    """The options that say how to read it."""

    reading: "icc_report.ImportOptions"
    models: tuple[str, ...]
    priors: bool
    responses: Path | None
    responses_sheet: str | None
    scoring: dict[str, Any]
    cut_scores: dict[str, str]

    @property
    def files(self) -> list[Path]:
        return [file for file in (self.responses, *self.scoring.get("key", ())) if file]

    def load(
        self, path: Path, registry: "Registry", *, for_scores: bool = False
    ) -> "tuple[icc_report.Bank, icc_report.ResponseData | None]":
        """Return the bank, which is estimated if the file holds responses, and any responses as they were read.

        With `for_scores`, a lone table is taken for responses however few they are, and they need not give curves.
        """
        from icc_report.bank.cut_scores import typed_cuts, with_cuts

        try:
            bank, source = self.open(path, registry)
        except BankError:
            if not for_scores or self.responses or path.suffix.lower() in YAML_SUFFIXES:
                raise
            bank, source = None, self._source(path, self.reading.sheet, self.reading.columns)
        if bank and source:
            return bank, icc_report.read_responses(source, bank)
        if bank:
            return with_cuts(bank, typed_cuts(self.cut_scores, bank)), None
        assert source
        data = icc_report.read_responses(source, model=self.models, plugins=registry)
        if for_scores:
            from icc_report.analysis.calibration.calibrate import calibrate_if_possible

            return calibrate_if_possible(data, self.models, self.priors), data
        return icc_report.calibrate(data, self.models, priors=self.priors), data

    def open(
        self, path: Path, registry: "Registry"
    ) -> "tuple[icc_report.Bank | None, icc_report.ResponseSource | None]":
        """Return the bank unless the file holds responses, and the responses, if any, yet to be read."""
        is_yaml = path.suffix.lower() in YAML_SUFFIXES
        if not (self.responses or self.responses_sheet or is_yaml) and (source := self._as_responses(path, registry)):
            return None, source
        if self.priors or len(self.models) > 1:
            raise IccReportError(f"{path} holds parameters, so --priors and a second --model cannot apply.")
        if not self.responses:
            if self.scoring or self.responses_sheet:
                raise IccReportError(
                    "--key, --cells and the like describe a table of responses. Pass --responses FILE."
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
        """Return the file as responses if it holds them. An option that serves only one kind of file settles that."""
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
    """Return whether a role of --map can be no field of a table of parameters, as item, answer and key can."""
    return fold(role) in ("person", "total", "version", "score")


def import_options(given: dict[str, Any]) -> "icc_report.ImportOptions":
    """Takes them out of a command's arguments."""
    given["columns"] = {field: ",".join(names) for field, names in given["columns"].items()}
    return icc_report.ImportOptions(**{field.name: given.pop(field.name) for field in fields(icc_report.ImportOptions)})
