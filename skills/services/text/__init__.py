"""Text as people type it: normalising, scripts, languages, patterns and masking."""
