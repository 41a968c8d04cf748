"""The Predicts and drills of each lesson. web/progress.js looks up what a student did with them."""

import re
from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup, Tag

from kddlib.homework.bundled import DRILLS
from kddtools.site import front
from kddtools.site.pages import Page

#: What each bundled drill practises. Any other goes by its function's name.
TOPICS = {
    "linear.predictions": "The predictions of a line",
    "linear.loss": "The loss of a line",
    "linear.line": "The least-squares line",
    "linear.step": "One step of gradient descent",
    "linear.r_squared": "R²",
    "linear.weight": "What a weight means",
    "linear.learning_rate": "Choosing the learning rate",
    "linear.units": "Weights and units",
    "linear.one_hot": "One-hot columns",
    "linear.overfitting": "Overfitting",
    "perceptron.update": "The perceptron's update",
    "perceptron.scores": "The perceptron's scores",
    "perceptron.epoch": "One epoch of the perceptron",
    "perceptron.accuracy": "Accuracy",
    "perceptron.direction": "The direction of an update",
    "perceptron.separable": "Linearly separable classes",
    "logistic.probabilities": "From scores to probabilities",
    "logistic.log_likelihood": "The log-likelihood",
    "logistic.step": "One step of gradient ascent",
    "logistic.odds_ratio": "Odds ratios",
    "logistic.confusion": "The confusion matrix",
    "logistic.logs": "Why we take logarithms",
    "logistic.separated": "Logistic regression on separable classes",
    "logistic.threshold": "Moving the threshold",
    "logistic.which_model": "Choosing a model",
}
Task = dict[str, Any]


def of_course(site: list[Page]) -> dict[str, Any]:
    """Each lesson's tasks, and the drills that only the mixed practice asks."""
    lessons: list[dict[str, Any]] = [
        {"address": page.address, "title": page.name, "tasks": page.tasks}
        for page in front.listed(site)
        if page.kind == "lesson"
    ]
    asked = {task.get("drill") for lesson in lessons for task in lesson["tasks"]}
    revision = next((page.address for page in site if page.kind == "revision"), None)
    others = [_drill(name) for name in DRILLS if revision and name not in asked]
    return {"lessons": lessons, "others": others, "revision": revision}


def of_page(page: Page) -> Iterator[Task]:
    """In the page's order, each with the heading that it stands under."""
    section = {"heading": "", "section": ""}
    for cell in page.cells:
        anchor = f"cell-{cell['id']}"
        # Formulas are slow to parse, and a saved notebook should reach its page quickly.
        html = cell.get("html", "")
        soup = BeautifulSoup(html if re.search('<h[23]|"predict"', html) else "", "html.parser")
        predicts = soup.select(".predict")
        for tag in soup.select("h2, h3, .predict:has(details)"):
            if tag.name in ("h2", "h3"):
                section = {"heading": tag.get_text().strip(), "section": str(tag.get("id", anchor))}
            else:
                note = f"{anchor}/{predicts.index(tag)}"
                yield _predict(tag) | section | {"note": note, "anchor": anchor}
        for output in cell.get("outputs", []):
            if output.get("kind") == "practice" and not output["opening"].get("mixed"):
                yield _drill(output["opening"]["topic"]) | section | {"anchor": anchor}


def _drill(name: str) -> Task:
    topic = TOPICS.get(name, name.replace("_", " ").capitalize())
    return {"drill": name, "topic": topic, "isInMix": name in DRILLS}


def _predict(predict: Tag) -> Task:
    options = {
        label.get_text(): "right" in option.get_attribute_list("class")
        for option in predict.select("details")
        if (label := option.summary)
    }
    [question, *_] = predict.select("blockquote")
    # A formula's drawing needs its own page's letters, but its MathML stands alone.
    for formula in question.select("mjx-container"):
        formula.replace_with(formula.math or "")
    for link in question.select("a"):
        link.unwrap()
    return {"question": question.decode_contents(), "options": options}
