"""Read tables of item parameters that have one row for each item.

`sheets.py` runs the steps: `find_tables.py` finds the tables in a sheet, `headers.py` and `columns.py` decide what each
column holds, and `rows.py` and `conversion.py` turn each row into an item. `presets.py` describes the tables of known
programs.

A "field" is what a column holds, such as `id`, `a` or `stem`. The field `meta` is for any other information, which is
kept with the item but does not affect its curve. A "list" is a parameter with several values, such as the steps.
"Positions" are a list on the θ scale that is not yet known to be steps or thresholds, and "offsets" are a list of
distances from b.
"""
