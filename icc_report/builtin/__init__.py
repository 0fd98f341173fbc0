"""Our own plugins. They import only what a third party may: `icc_report` and `icc_report.toolkit`."""
