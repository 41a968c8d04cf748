"""Colours that survive colour blindness (after Okabe and Ito), one meaning each."""

POSITIVE = "#0072b2"
NEGATIVE = "#c44e00"
POINT = "#4d6a80"
#: The model as it is now.
MODEL = "#111111"
#: The best model, or a second one for comparison.
BEST = "#007a59"
#: What is changing: a residual, a step, an update.
CHANGE = "#a8327f"
GHOST = "#808080"
GUIDE = "#c8c8c8"
INK = "#222222"
PAPER = "#ffffff"
#: The two ends of a map's shading, and its lines, which let the shading through.
FAR_FROM_BEST, NEAR_BEST, CONTOUR = "#e6eb8c", "#0096d2", "#1f8a8055"


def tint(colour: str, strength: float) -> str:
    """`colour` mixed with the paper: strength 0 is white, 1 is the colour itself."""
    channels = (round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:]))
    return f"#{bytes(channels).hex()}"
