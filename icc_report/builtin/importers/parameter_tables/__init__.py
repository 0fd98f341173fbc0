"""Read tables that have one row for each item.

`sheets.py` runs the steps: `find_tables.py` finds the tables in a sheet, `headers.py` and `columns.py` decide what each
column holds, and `rows.py` and `conversion.py` turn each row into an item. `presets.py` describes the tables of known
programs.
"""
