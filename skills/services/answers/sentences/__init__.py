"""A message as tagged words and clauses, for reading values out of free sentences."""
