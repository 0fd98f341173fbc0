"""General tools that do not depend on item response theory: files, tables, processes, translation and errors."""
