"""Calibration: from responses to a bank of estimated items."""
