"""Readable shades of a channel's one colour, by WCAG's contrast ratio."""

Rgb = tuple[int, ...]

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
# The bot's bubbles in chat.css, which are the least helpful backgrounds that a link stands on.
LIGHT_BUBBLE, DARK_BUBBLE = (0xF1, 0xF2, 0xF5), (0x2A, 0x2D, 0x35)
READABLE = 4.6  # a little over WCAG's 4.5


def palette(color: str) -> dict[str, str]:
    """The chat's CSS variables, for a colour written as `#rrggbb`."""
    accent = tuple(bytes.fromhex(color.removeprefix("#")))
    shades = {
        "--accent": accent,
        "--on-accent": WHITE if contrast(accent, WHITE) >= 4.5 else BLACK,
        "--link-on-light": _readable(accent, on=LIGHT_BUBBLE, towards=BLACK),
        "--link-on-dark": _readable(accent, on=DARK_BUBBLE, towards=WHITE),
    }
    return {name: f"#{bytes(shade).hex()}" for name, shade in shades.items()}


def contrast(one: Rgb, other: Rgb) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _readable(color: Rgb, on: Rgb, towards: Rgb) -> Rgb:
    mixes = (
        tuple(round(a + (b - a) * step / 20) for a, b in zip(color, towards, strict=True))
        for step in range(21)
    )
    return next(mix for mix in mixes if contrast(mix, on) >= READABLE)


def _luminance(color: Rgb) -> float:
    shares = (part / 255 for part in color)
    red, green, blue = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
