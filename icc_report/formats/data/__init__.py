"""Formats for numbers: JSON, CSV, XLSX and SPSS."""
