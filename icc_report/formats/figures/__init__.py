"""Figures to export, or to show in a notebook. `plotting` is the way in."""
