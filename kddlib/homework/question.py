"""What a question is, and the mistakes that a self-check can name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from kddlib.homework.problem import Draws

Inputs = list[tuple[Any, ...]]


class Slip(Enum):
    """A likely mistake, with a hint that does not give the answer."""

    NO_BIAS = "The bias seems to be forgotten. In a vector, it goes with a last attribute of 1."
    FIXED_BIAS = "The bias never seems to change. It is updated like any other weight."
    BIAS_FIRST = "The bias seems to come first. Put it last."
    FLIPPED = "The update seems to be flipped. Which way should a step move w?"
    MEAN_FOR_SUM = "This looks like a mean, and the question asks for a sum."
    SUM_FOR_MEAN = "This looks like a sum over the tuples where a mean belongs."
    NO_TWO = "A constant factor seems to be missing. Differentiate the square again."
    UNCENTRED = "The denominator has two terms. One seems to be missing."
    NOT_SQUARED = "The residuals do not seem to be squared."
    NO_PENALTY = "The penalty seems to have no effect."
    BIAS_PENALISED = "The bias seems to be penalised too. Only the other weights should be."
    NEVER_STOPS = "The loop seems to take every step, however small the gradient gets."
    OFF_BY_ONE = "The count of steps is off by one. Test before each step, and count those taken."
    ZERO_POSITIVE = "A score of exactly 0 seems to be taken as positive. Here it is negative."
    ZERO_ONE_LABELS = "Negative tuples never move w. Are 0/1 labels in a rule meant for ±1?"
    NO_ETA = "The learning rate η seems to be left out."
    STALE_W = "Every score seems to use the starting w. An update counts from the next tuple on."
    NO_MARGIN = "The margin seems to have no effect."
    POSITIVE_AT_MARGIN = "A positive tuple with z exactly at the margin should still move w."
    NEGATIVE_AT_MARGIN = "A negative tuple with z exactly at −margin should leave w alone."
    EMPTY_POCKET = "The pocket seems to start empty. It starts with w = 0 and its count of errors."
    ONCE_PER_EPOCH = "The errors seem to be counted once per epoch. Count them after each update."
    LAST_NOT_BEST = "These seem to be the last weights, not the best. Does the pocket hold a copy?"
    LATEST_TIE = "On a tie the pocket should keep the weights that it already has."
    EPOCHS_FOR_UPDATES = "This looks like a count of epochs. Count the updates."
    MIRRORED = "This looks like σ(−z). A large score should give a probability near 1."
    CHANCES = "These look like the chances of each tuple's own label. Give p, the chance of y = 1."
    INTEGERS = "Integer scores lose their decimals. np.zeros_like(z) copies z's dtype: use float."
    NEGATED = "The sign seems to be wrong. The log of a probability is never above 0."
    LOG_TEN = "This looks like log base 10. Use the natural logarithm, ln."
    NO_LOG = "This looks like the likelihood itself. Take its logarithm."
    NO_WEIGHT = "The weight of the positive class seems to have no effect."
    OVERFLOW = "There is an overflow, or a log of 0, at a large score. Keep exp's argument ≤ 0."


@dataclass(frozen=True)
class Question:
    #: `solve(*inputs, slip)` gives the answer of someone who makes that slip, or None for no slip.
    #: Its parameters have the names that the notebook gives to those of the student's function.
    solve: Callable[..., Any]
    #: What the answer consists of, in words.
    form: str
    slips: Sequence[Slip] = ()
    #: Draws the arguments to try a student's function on. Without it, the answer is a value and
    #: the one input is the student's Problem.
    inputs: Callable[[Draws], Inputs] | None = None
    #: An answer may be off by `within` plus the `fraction` of the right answer.
    within: float = 0.001
    fraction: float = 1e-6
    #: Whether a right result counts if something overflowed on the way to it.
    may_overflow: bool = True
    #: The arguments that a student's function may change in place.
    may_change: Sequence[str] = ()
    #: What to say of a wrong answer that no slip explains, in place of the general hints.
    advice: str = ""
