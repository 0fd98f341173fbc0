"""The report as Markdown pages with linked pictures, for GitHub and documentation sites."""
