"""The explorers of the perceptron."""
