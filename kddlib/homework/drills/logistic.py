"""Drills on logistic regression, and on judging a classifier."""

import numpy as np

from kddlib.homework.problem import Draws
from kddlib.homework.question import Ask, question
from kddlib.homework.working import lines, shown, term
from kddlib.models.logistic import sigmoid


@question
def odds_ratio(draws: Draws) -> Ask:
    event, attribute, units, sign = draws.choice(
        ("a student passes an exam", "the hours of study", "hours", 1),
        ("a customer buys a computer", "the number of visits to the shop", "visits", 1),
        ("a student passes an exam", "the number of missed lectures", "lectures", -1),
    )
    w, more = sign * draws.integers(15, 60) / 100, draws.integers(2, 3)
    change = more * w
    return Ask(
        f"A logistic regression gives the probability that {event}. The weight of {attribute} is "
        f"w = {w}. This attribute grows by {more} {units}, and the other attributes stay the same. "
        "By what factor are the odds multiplied? Give two decimals.",
        np.exp(change),
        {
            "This is what is added to the log-odds. The odds are e to that power.": change,
            f"This is the factor for a change of 1. Here the attribute grows by {more}.": np.exp(w),
            "The factors for each unit seem to be added. They are multiplied.": more * np.exp(w),
            "The sign seems to be wrong. Only a positive weight raises the odds.": np.exp(-change),
            "The sigmoid gives a probability. For the odds, use eᶻ.": sigmoid(change),
        },
        [
            "The score z is the log-odds. How much does z change?",
            "The odds are eᶻ. Adding a number to z multiplies the odds by e to that power.",
        ],
        lines(
            "The score z is the log-odds, so the odds are eᶻ.",
            f"change in z = {more} · w = {more} · {term(w)} = {shown(change)}",
            f"factor = e^(change in z) = e^({shown(change)}) = {shown(np.exp(change))}",
        ),
        ["the factor"],
        within=0.02,
    )


@question
def confusion(draws: Draws) -> Ask:
    tp, tn = draws.integers(12, 40), draws.integers(41, 90)
    fp, fn = draws.shuffled([draws.integers(2, 8), draws.integers(11, 25)])
    n = tp + tn + fp + fn
    accuracy, precision, recall = (tp + tn) / n, tp / (tp + fp), tp / (tp + fn)
    return Ask(
        lines(
            "  true class  predicted 1  predicted 0",
            f"       y = 1{tp:>13}{fn:>13}",
            f"       y = 0{fp:>13}{tn:>13}",
            "This is the confusion matrix of a classifier. Class 1 is the positive class. Find the "
            "accuracy, the precision and the recall, each from 0 to 1 and with two decimals.",
        ),
        [accuracy, precision, recall],
        {
            "Precision and recall seem to be swapped. Precision divides by all the tuples that are "
            "predicted to be 1.": [accuracy, recall, precision],
            "Accuracy counts all the right predictions, so it includes the true negatives.": (
                [tp / n, precision, recall]
            ),
            "Class 0 seems to be taken as the positive class. Start from the true positives.": (
                [accuracy, tn / (tn + fn), tn / (tn + fp)]
            ),
            "The denominators of precision and recall must include the true positives too.": (
                [accuracy, tp / fp, tp / fn]
            ),
        },
        [
            "The true positives have y = 1 and are predicted to be 1. The accuracy is the fraction "
            "of all the tuples that are predicted correctly.",
            "Precision asks: of the tuples that are predicted to be 1, what fraction has y = 1?",
            "Recall asks: of the tuples that have y = 1, what fraction is predicted to be 1?",
        ],
        lines(
            f"True positives: TP = {tp}",
            f"False positives: FP = {fp}",
            f"False negatives: FN = {fn}",
            f"True negatives: TN = {tn}",
            f"accuracy = (TP + TN) / (TP + FP + FN + TN) = {tp + tn} / {n} = {shown(accuracy)}",
            f"precision = TP / (TP + FP) = {tp} / {tp + fp} = {shown(precision)}",
            f"recall = TP / (TP + FN) = {tp} / {tp + fn} = {shown(recall)}",
        ),
        ["the accuracy", "the precision", "the recall"],
        within=0.006,
    )


@question
def logs(draws: Draws) -> Ask:
    n, p = 1000 * draws.integers(3, 9), draws.choice(0.5, 0.6, 0.7)
    answer = "The product is too small for the computer to store, so we should add logarithms."
    return Ask(
        f"A model gives the true class of each of {n} tuples a probability of about {p}. We "
        "multiply these probabilities to get the likelihood, and the computer's result is 0, or "
        "almost 0, for all the weights that we try. What is the best explanation?",
        answer,
        hints=[f"Multiply {p} by itself ten times. What will happen after {n} times?"],
        choices={
            answer: f"The product is about 10 to the power {n * np.log10(p):.0f}, and the computer "
            "stores nothing below about 10 to the power -324. This is called underflow. The sum of "
            f"the logarithms is about {n * np.log(p):.0f}, and is largest at the same weights.",
            "One of the tuples has the probability 0, so we should remove that tuple.": (
                f"Each probability is about {p}, so none of them is 0."
            ),
            "The model is no better than guessing, so we should look for other attributes.": (
                "Even a good model has a tiny likelihood on so many tuples, because every factor "
                "is below 1."
            ),
            "The likelihood is a sum and not a product, so we should add the probabilities.": (
                "The probability that independent events all happen is a product. It becomes a sum "
                "only after we take logarithms."
            ),
        },
    )


@question
def separated(draws: Draws) -> Ask:
    failed = draws.integers(3, 8)
    grows = "The weight grows without limit, and the curve keeps getting steeper."
    settles = "The weight settles at one best value, and the curve stops changing."
    no_maximum = (
        "Here one boundary separates the classes. A steeper curve then raises the probability of "
        "every tuple's true class, so the likelihood has no maximum."
    )
    maximum = (
        "Here the classes overlap. A very steep curve would give some tuple's true class a "
        "probability near 0, so the likelihood has a maximum at a finite weight."
    )
    exception, answer, why = draws.choice(
        ("", grows, no_maximum),
        (f", except one who failed after {failed + 3} hours", settles, maximum),
    )
    return Ask(
        f"Some students studied for 1 to {failed} hours, and all of them failed an exam. Others "
        f"studied for {failed + 1} to {failed + 6} hours, and all of them passed{exception}. We "
        "fit a logistic regression by plain gradient ascent, with a small η, and we never "
        "stop it. What happens to the weight of the hours?",
        answer,
        hints=["Would a steeper curve be better for every student, or worse for some student?"],
        choices={
            grows: why,
            settles: why,
            "The weight shrinks to 0, and the curve becomes a flat line.": (
                "A flat curve ignores the hours, although they tell us a lot about who passes."
            ),
            "The weight stops changing as soon as most students are classified correctly.": (
                "Unlike the perceptron, logistic regression also learns from tuples that it "
                "already classifies correctly."
            ),
        },
    )


@question
def threshold(draws: Draws) -> Ask:
    task = draws.choice("a patient is ill", "an email is spam", "a payment is a fraud")
    more_found = "There are fewer false negatives, and more false positives."
    fewer_found = "There are more false negatives, and fewer false positives."
    low = draws.integers(1, 3) / 10
    new, answer, why = draws.choice(
        (low, more_found, "A lower threshold turns some predictions from 0 into 1."),
        (1 - low, fewer_found, "A higher threshold turns some predictions from 1 into 0."),
    )
    return Ask(
        f"A model gives the probability p that {task}, which is class 1. We predict class 1 when "
        f"p is above a threshold. We move the threshold from 0.5 to {shown(new)}. Some tuples of "
        "each class have a p between these two values. What happens to the mistakes?",
        answer,
        hints=[
            "Take a tuple whose p lies between the two thresholds. How does its prediction change?",
            "A false positive is a wrong prediction of 1. A false negative is a wrong one of 0.",
        ],
        choices={
            more_found: f"{why} With more predictions of 1, we would miss fewer positive tuples, "
            "and wrongly flag more negative tuples. The recall would rise.",
            fewer_found: f"{why} With fewer predictions of 1, we would miss more positive tuples, "
            "and wrongly flag fewer negative tuples. The recall would fall.",
            "There are fewer false negatives, and fewer false positives.": (
                "Moving the threshold trades one kind of mistake for the other. It cannot reduce "
                "both kinds."
            ),
            "Nothing changes, because the weights of the model are the same.": (
                "The probabilities stay the same, but the predictions depend on the threshold too."
            ),
        },
    )


@question
def which_model(draws: Draws) -> Ask:
    line, rule, curve = "Linear regression.", "The perceptron.", "Logistic regression."
    task, answer = draws.choice(
        ("A farmer wants to predict how many kilograms of apples a tree will give.", line),
        ("A city wants to predict how many minutes a bus journey will take.", line),
        ("A bank wants to know how likely it is that a customer will repay a loan.", curve),
        ("A doctor wants to tell each patient their chance of having an illness.", curve),
        (
            "A machine must sort parts into good and bad, and a line separates the two classes. "
            "It needs no probabilities, and should change its weights only after a mistake.",
            rule,
        ),
    )
    return Ask(
        f"{task} Which model suits this task best?",
        answer,
        hints=["Is the result an amount, a class alone, or the probability of a class?"],
        choices={
            line: "Linear regression predicts an amount, which may be any number. It gives neither "
            "a class nor a probability.",
            rule: "The perceptron predicts a class, and learns only from its mistakes. It gives "
            "neither an amount nor a probability.",
            curve: "Logistic regression predicts the probability of a class. It learns from every "
            "tuple, even from one that it classifies correctly.",
        },
    )
