"""Shipped as icc_report.templates. Editable installs cannot find the folder without this file."""
