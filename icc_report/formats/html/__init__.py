"""The HTML format: the report's page, the page with sliders, and the view in a notebook."""
