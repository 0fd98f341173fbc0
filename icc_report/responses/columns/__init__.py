"""Deciding which columns are items, and which item each of them is."""
