"""Figures to save or to show in a notebook. The public functions are in `plotting`."""
