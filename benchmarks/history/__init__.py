"""What lists and pages cost as history grows."""
