"""Articles from the files that people keep them in: one module for each kind of file."""
