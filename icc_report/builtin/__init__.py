"""The built-in plugins. They import only `icc_report`, `icc_report.toolkit` and `icc_report.internal`."""
