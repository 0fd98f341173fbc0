"""The formats for data: JSON, CSV, XLSX and SPSS."""
