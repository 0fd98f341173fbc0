"""How survey.sav and survey.dta were made. pyreadstat writes only from a data frame, so this needs polars.

From tests/, with polars installed: python -m statistical_files.make
"""

import polars
import pyreadstat
from exports import AGREEMENT, STATISTICAL_FILES, TITLE, survey

REFUSALS = 3  # the first people, on the first item


def table(truth, refused):
    columns = {"name": [attempt.name for attempt in truth.first]}
    for at in range(len(truth.questions)):
        columns[f"q{at + 1}"] = [float(attempt.marks[at]) for attempt in truth.first]
    columns["q1"][:REFUSALS] = [refused] * REFUSALS
    first = polars.Series(columns["q1"], dtype=polars.Object if isinstance(refused, str) else polars.Float64)
    return polars.DataFrame(columns | {"q1": first})


truth = survey(4)
labels = {
    "file_label": TITLE,
    "column_labels": ["Name", *(question.stem for question in truth.questions)],
    "variable_value_labels": {f"q{n}": dict(enumerate(AGREEMENT, 1)) for n in truth.numbers},
}
labels["variable_value_labels"]["q1"][9] = "Refused"
pyreadstat.write_sav(
    table(truth, 9.0), STATISTICAL_FILES / "survey.sav", missing_ranges={"q1": [{"lo": 8, "hi": 9}]}, **labels
)
labels["variable_value_labels"]["q1"]["a"] = labels["variable_value_labels"]["q1"].pop(9)
pyreadstat.write_dta(table(truth, "a"), STATISTICAL_FILES / "survey.dta", missing_user_values={"q1": ["a"]}, **labels)
