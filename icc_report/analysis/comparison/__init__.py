"""This package finds the differences between two versions of a bank."""
