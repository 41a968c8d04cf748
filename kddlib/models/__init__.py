"""The three models, in NumPy alone."""
