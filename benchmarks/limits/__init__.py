"""What the costliest requests within the limits, and just past them, take."""
