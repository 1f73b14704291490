"""Import and export: a module for each format, and none that touches the database."""
