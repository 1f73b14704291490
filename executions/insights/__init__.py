"""What is learned from history: impact, misses, funnels, and why not."""
