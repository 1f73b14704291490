"""Cutting text to a length."""


def shortened(text: str, most: int) -> str:
    """The ellipsis counts towards `most`."""
    return text if len(text) <= most else f"{text[: most - 1]}…"
