"""Reading tables of text from CSV files and spreadsheets."""
