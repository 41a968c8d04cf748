"""The Predicts of a page, as layout.py has marked them, and what is wrong with any of them."""

from collections.abc import Iterator

from bs4 import BeautifulSoup, Tag

VERDICTS = ("Right.", "Not so.")
FORM = "Each option must start with **Right.** or **Not so.**, after an empty line."


def faults(html: str) -> Iterator[str]:
    """Why some folds will not work as the options that their author seems to have meant."""
    if "<details" not in html:
        return
    soup = BeautifulSoup(html, "html.parser")
    named: list[Tag] = []
    for predict in soup.select(".predict"):
        options, rest = predict.select("details.right, details.wrong"), _folds_after(predict)
        named += rest
        # One plain fold may follow, such as "What it shows".
        if rest and (len(rest) > 1 and not options or any(map(_has_verdict, rest))):
            yield (
                f"Its Predict has the option {_label(rest[0])!r}, which starts with "
                f"{_opening(rest[0])!r}. {FORM}"
            )
        elif options and not predict.select("details.right"):
            yield "Its Predict has no option that starts with **Right.**"
        elif len(options) == 1:
            yield f"Its Predict has only one option. {FORM}"
    for fold in soup.select("details"):
        is_loose = not fold.find_parent(class_="predict") and fold not in named
        if is_loose and _opening(fold) in VERDICTS:
            yield (
                f"The option {_label(fold)!r} belongs to no Predict. Put it directly after a "
                "quotation that starts with **Predict.**, in the same cell."
            )
            return


def _folds_after(predict: Tag) -> list[Tag]:
    folds = []
    for sibling in predict.find_next_siblings(True):
        if sibling.name != "details":
            break
        folds.append(sibling)
    return [fold for fold in folds if _label(fold) != "What it shows"]


def _label(fold: Tag) -> str:
    return fold.summary.get_text().strip() if fold.summary else ""


def _opening(fold: Tag) -> str:
    """The bold words with which a fold starts, or else its first two words."""
    text = fold.get_text().strip().removeprefix(_label(fold)).strip()
    bold = fold.select_one("summary + p > strong")
    if bold and text.startswith(bold.get_text()):
        return bold.get_text()
    return " ".join(text.split()[:2])


def _has_verdict(fold: Tag) -> bool:
    """Whether it starts in bold, or with what looks like a verdict."""
    starts = ("**", "right", "not so", "correct", "wrong", "incorrect")
    bold = fold.select_one("summary + p > strong")
    is_bold = bold is not None and bold.get_text() == _opening(fold)
    return is_bold or _opening(fold).lower().startswith(starts)
