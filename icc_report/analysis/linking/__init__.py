"""Putting one calibration on the scale of another, by the items that they share."""
