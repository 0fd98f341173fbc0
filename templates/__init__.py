"""The templates, which are installed as icc_report.templates. An editable install needs this file to find them."""
