"""Typeset formulas as pictures, so that they look the same in any browser, offline, and in the PDF."""
