"""The three kinds of answer. Each one can `judge` what a student gives."""

from kddlib.homework.kinds.choice import ChoiceAnswer
from kddlib.homework.kinds.function import FunctionAnswer
from kddlib.homework.kinds.number import NumberAnswer

__all__ = ["ChoiceAnswer", "FunctionAnswer", "NumberAnswer"]
