"""The engine's own replies: plain ones, and those that a language model decides and writes."""
