"""This package puts one calibration on the scale of another, by means of the items that they share."""
