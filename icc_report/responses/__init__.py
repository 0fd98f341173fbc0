"""This package reads a table of responses and marks it, which gives `ResponseData`.

`read.py` runs the steps. `layouts/` finds the role of each row and column, `columns/` chooses the items, `totals/`
checks that the items add up to the file's column of totals, `people/` finds ids and groups, and `marking/` computes the
marks.

A step that finds the file ambiguous does not guess. It records a `Question` for the user, with one `Reading` for each
possible answer, and the run stops later with all the questions together.
"""
