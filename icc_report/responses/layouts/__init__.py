"""Finding the role of each row and column of a table, and applying that layout."""
