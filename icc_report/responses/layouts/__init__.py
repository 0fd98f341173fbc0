"""This package finds a table's layout, which is the role of each row and column, and applies it."""
