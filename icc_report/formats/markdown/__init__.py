"""The Markdown format: pages with linked pictures, for GitHub and documentation sites."""
