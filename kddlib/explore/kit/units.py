"""Training on standardised attributes, and coming back to the data's units."""

from kddlib.author import Array, Dataset, Scaling, Switch, in_full, with_dummy


def standardise_switch(data: Dataset, _given: bool) -> Switch:
    """On for real data, until the user says otherwise."""
    return Switch(not data.invented)


def prepared(data: Dataset, standardise: bool) -> tuple[Array, Scaling]:
    """The attributes to train on, with the dummy column, and the way back to the data's units."""
    scaling = (Scaling.standard if standardise else Scaling.none)(data.X)
    X = with_dummy(scaling.apply(data.X))
    X.flags.writeable = False
    return X, scaling


def units_note(w: Array) -> str:
    return f"The steps use standardised attributes. In the data's own units, {in_full(w)}."
