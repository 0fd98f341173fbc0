"""This package decides which columns are items, and matches each to its item in a bank or a key."""
