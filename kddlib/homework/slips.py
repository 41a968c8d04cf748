"""The mistakes that the bundled questions name."""

from enum import StrEnum


class Slip(StrEnum):
    """A likely mistake, with a hint that does not give the answer."""

    NO_BIAS = "You seem to have left out the bias. It is added to every score and prediction."
    FIXED_BIAS = "Your bias never seems to change. Update the bias like any other weight."
    BIAS_FIRST = "You seem to have put the bias first. The bias comes after the other weights."
    FLIPPED = "Your step seems to go in the wrong direction. Check whether to add or to subtract."
    FLIPPED_RESIDUAL = (
        "The difference between y and the model's output seems to have the wrong sign. Check which "
        "one is subtracted from the other."
    )
    MEAN_FOR_SUM = "This looks like a mean, but the question asks for a sum. Do not divide by n."
    SUM_FOR_MEAN = "This looks like a sum over the tuples, but we need their mean. Divide by n."
    NO_TWO = "A factor of 2 seems to be missing. The derivative of a square r² is 2r."
    UNCENTRED = "Your denominator seems to be Σx² alone. Subtract (Σx)² / n from it."
    NOT_SQUARED = "You seem to have added the residuals as they are. Square each residual first."
    ABSOLUTE = "You seem to have added the absolute values of the residuals. Add their squares."
    SQUARED_SUM = "You seem to have squared the sum. Square each residual first, and then add."
    NO_PENALTY = "The penalty seems to have no effect. Add its derivative to the gradient."
    BIAS_PENALISED = (
        "You seem to apply the penalty to the bias. Apply it only to the other weights."
    )
    NEVER_STOPS = "Your loop seems to take every step. It should stop once the gradient is short."
    OFF_BY_ONE = (
        "Your count of steps is wrong by one. Test the gradient before each step, and count only "
        "the steps that you take."
    )
    ZERO_POSITIVE = (
        "You seem to predict class 1 for a score of exactly 0. That score gives class 0."
    )
    ZERO_ONE_LABELS = (
        "A missed tuple of class 0 never seems to change your w. If you multiply the step by y, "
        "the step is 0 for that class."
    )
    SIGN = "You seem to use np.sign. It gives −1 for a negative score, but our class there is 0."
    ZERO_RESTS = (
        "A score of exactly 0 predicts class 0, so a tuple of class 1 with that score is missed. "
        "The test z < 0 does not find this case."
    )
    ZERO_MOVES = (
        "A score of exactly 0 predicts class 0, so a tuple of class 0 with that score is right. "
        "Your w seems to change there. Use the test z > 0, and not np.sign."
    )
    NO_ETA = "You seem to have left out the learning rate. Multiply the step by η."
    STALE_W = (
        "You seem to use the starting w for every score. After an update, use the new w for the "
        "next tuple."
    )
    ALWAYS_MOVES = "Your w seems to change at every tuple. When the prediction is right, w stays."
    NO_MARGIN = "The margin seems to have no effect. Compare the score with the margin, not with 0."
    POSITIVE_AT_MARGIN = "If y is 1 and z is exactly equal to the margin, w should still change."
    NEGATIVE_AT_MARGIN = "If y is 0 and z is exactly equal to −margin, w should not change."
    EMPTY_POCKET = (
        "Your pocket seems to start empty. At the start it should hold w = 0, and the number of "
        "errors that w = 0 makes."
    )
    ONCE_PER_EPOCH = (
        "You seem to count the errors once in each epoch. Count them after each update."
    )
    EXTRA_EPOCH = "Your loop seems to run for one epoch too many."
    MISSING_EPOCH = "Your loop seems to run for one epoch too few."
    LAST_NOT_BEST = (
        "You seem to return the last weights, and not the best ones. Put a copy of w in the "
        "pocket, so that later updates do not change it."
    )
    LATEST_TIE = "If the new w makes just as many errors, the pocket should keep its old weights."
    EPOCHS_FOR_UPDATES = "This looks like the number of epochs. Count how many times w changes."
    MIRRORED = (
        "This looks like σ(−z), so check the sign in the exponent. A large score should give a "
        "probability near 1."
    )
    NO_BRACKETS = "Put the whole denominator in brackets. Without them, 1 / 1 + a means 1 + a."
    SCORES = "These look like the scores z. Apply the sigmoid σ to turn a score into a probability."
    CHANCES = (
        "You seem to give the probability of each tuple's true class. Give the probability of "
        "class 1, also for the tuples with y = 0."
    )
    INTEGERS = (
        "When z holds integers, your results lose their decimals. For example, np.zeros_like(z) is "
        "then an array of integers. Use an array of floats."
    )
    NEGATED = "The sign seems to be wrong. The logarithm of a probability is never above 0."
    ONLY_P = "You seem to use p for every tuple. For a tuple with y = 0, use 1 − p."
    LOG_TEN = "You seem to use the logarithm to base 10. Use the natural logarithm, ln."
    NO_LOG = "This looks like the likelihood itself. Take its natural logarithm."
    EPSILON = (
        "You seem to add a small number to p before you take its logarithm. That gives a wrong "
        "result when p is tiny. Use np.logaddexp instead."
    )
    NO_WEIGHT = "The argument `weight` seems to have no effect. Use it for the tuples of class 1."
    BORROWED = "Your function calls kddlib's own code. Write the steps yourself, with NumPy."
    CHANGES_ARGUMENT = "Your function changes an argument that it was given. Work on a copy."
    ONE_NUMBER = (
        "math.exp, math.log and `if` work on one number, but your function was given an array. "
        "Use np.exp, np.log or np.where, which work on every entry."
    )
    INEXACT = (
        "Your results are close, but they must be exact. Do not round them, limit them, or add a "
        "small number to them."
    )
    IDLE = "In this case no step should be taken. Test before the first step, and not after it."
    OVERFLOW = (
        "When a score is far from 0, a value in your function becomes infinite. The cause is an "
        "overflow, or the logarithm of 0. Raise e only to powers that are 0 or negative."
    )
