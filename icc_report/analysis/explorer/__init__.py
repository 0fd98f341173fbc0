"""The numbers behind the page with a slider for each parameter."""
