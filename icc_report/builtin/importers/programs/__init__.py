"""The output files of calibration programs."""
