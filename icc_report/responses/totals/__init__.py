"""This package checks the item columns against the file's own total."""
