"""The explorers of logistic regression."""
