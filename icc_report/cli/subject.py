"""What build and check work on: a bank, perhaps with responses, or a file of responses that is calibrated first."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import icc_report
from icc_report.support.errors import IccReportError

if TYPE_CHECKING:
    from icc_report.core.registry import Registry


@dataclass(frozen=True)
class Subject:
    """The options that say how to read it."""

    reading: "icc_report.ImportOptions"
    models: tuple[str, ...]
    priors: bool
    responses: Path | None
    responses_sheet: str | None
    scoring: dict[str, Any]

    @property
    def files(self) -> list[Path]:
        return [file for file in (self.responses, self.scoring.get("key")) if file]

    def load(self, path: Path, registry: "Registry") -> "tuple[icc_report.Bank, icc_report.ResponseData | None]":
        if source := self._as_responses(path, registry):
            data = icc_report.read_responses(source, model=self.models, plugins=registry)
            return icc_report.calibrate(data, self.models, priors=self.priors), data
        if self.priors or len(self.models) > 1:
            raise IccReportError(f"{path} holds parameters, so --priors and a second --model cannot apply.")
        if not self.responses and (self.scoring or self.responses_sheet):
            raise IccReportError("--key, --cells and the like describe a table of responses. Pass --responses FILE.")
        bank = icc_report.load_bank(path, self.reading, plugins=registry)
        if not self.responses:
            return bank, None
        return bank, icc_report.read_responses(self._described(self.responses, self.responses_sheet), bank)

    def _described(self, path: Path, sheet: str | None) -> "icc_report.Responses":
        return icc_report.Responses(path, **self.scoring, sheet=sheet, encoding=self.reading.encoding)

    def _as_responses(self, path: Path, registry: "Registry") -> "icc_report.ResponseSource | None":
        """The options tell the file's kind, if any of them serves only one."""
        from icc_report.responses.recognize import holds_responses
        from icc_report.support.files import YAML_SUFFIXES

        for_importing = replace(self.reading, model=None, sheet=None, encoding=None) != icc_report.ImportOptions()
        if self.responses or self.responses_sheet or for_importing or path.suffix.lower() in YAML_SUFFIXES:
            return None
        source = icc_report.ResponseSource(self._described(path, self.reading.sheet))
        return source if self.scoring or self.priors or holds_responses(source, registry) else None


def import_options(given: dict[str, Any]) -> "icc_report.ImportOptions":
    """Takes them out of a command's arguments."""
    given["columns"] = {field: ",".join(names) for field, names in given["columns"].items()}
    return icc_report.ImportOptions(**{field.name: given.pop(field.name) for field in fields(icc_report.ImportOptions)})
