"""The importers for the output files of calibration programs."""
