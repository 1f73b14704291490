"""The admin site, and the pages for what operators author."""
