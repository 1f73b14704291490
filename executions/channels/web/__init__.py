"""The chat page, and the widget for other sites."""
