"""Item-analysis reports, from item response theory parameters or from people's responses.

To make a report from a bank of parameters:

    write_report(analyze(load_bank("items.yaml")), "report.pdf")

To estimate the parameters from responses first:

    data = read_responses("answers.csv")
    write_report(analyze(calibrate(data), responses=data), "report.html")

`icc_report.toolkit` has more helpers for plugins.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from icc_report.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # The API is imported on first use, so that `icc-report --help` starts quickly.
        if name == "__version__":
            return import_module("importlib.metadata").version("icc-report")
        if (name.startswith("__") and name != "__all__") or find_spec(f"icc_report.{name}"):
            raise AttributeError(name)
        return getattr(import_module("icc_report.api"), name)

    def __dir__() -> list[str]:
        return import_module("icc_report.api").__all__
