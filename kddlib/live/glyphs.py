"""How wide a text is in the pictures' font, DejaVu Sans. Its stand-in, Verdana, is much alike."""

from functools import lru_cache
from unicodedata import combining, east_asian_width

# Shares of the font size, rounded up. A page has no font library to measure them with.
_CHARACTERS_OF_WIDTH = {
    0.28: "'ijl",
    0.32: " ,.IJ·’",
    0.36: "/:;\\f|",
    0.40: "()-[]t",
    0.42: "!r₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹ℓ",
    0.53: '"*_`‖°“”s⁻z',
    0.56: "?Lc",
    0.60: "Fkvxyγŷ",
    0.62: "TYaeo",
    0.64: "$0123456789EPSbdghnpqu{}√ησ",
    0.70: "ABCKRVXZ",
    0.79: "&DGHNOQU",
    0.84: "#+<=>^w~−×≈≥≤←→",
    1.00: "%@MWm…",
}
_WIDTHS = {each: width for width, alike in _CHARACTERS_OF_WIDTH.items() for each in alike}


@lru_cache(maxsize=512)
def text_width(text: str, size: float) -> float:
    """In pixels."""
    return size * sum(_WIDTHS.get(each) or _usual_width(each) for each in text)


def _usual_width(character: str) -> float:
    if combining(character):
        return 0
    return 1 if east_asian_width(character) in "WF" else 0.7
