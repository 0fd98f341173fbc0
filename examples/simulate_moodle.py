"""Print moodle-grades.csv: the pupils of answers.csv, marked and laid out as Moodle's Grades report."""

import csv
import sys
from pathlib import Path

RIGHT = "CBADCBADBCA"

with Path(__file__).with_name("answers.csv").open(newline="") as file:
    _, *pupils = csv.reader(file)

table = csv.writer(sys.stdout, lineterminator="\n")
questions = [f"Q. {number} /1.00" for number in range(1, 12)] + ["Q. 12 /3.00"]
table.writerow(["Last name", "First name", "Status", "Started", "Completed", "Duration", "Grade/14.00", *questions])
for pupil, *answers, essay in pupils:
    marks = [answer == right for answer, right in zip(answers, RIGHT, strict=True)]
    cells = [f"{mark:.2f}" if answer else "-" for mark, answer in zip(marks, answers, strict=True)]
    times = ["2 March 2026 9:00 AM", "2 March 2026 9:40 AM", "40 mins"]
    table.writerow([pupil, "Pupil", "Finished", *times, f"{sum(marks) + int(essay):.2f}", *cells, f"{essay}.00"])
