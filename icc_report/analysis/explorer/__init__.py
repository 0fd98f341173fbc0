"""This package computes the numbers for the explorer, a page that has a slider for each parameter of an item."""
