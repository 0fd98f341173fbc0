"""This package finds the people in a file: their ids, their groups, and who was absent."""
