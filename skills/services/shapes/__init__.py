"""What data a flow has to work with: its names and kinds, never a customer's values."""
