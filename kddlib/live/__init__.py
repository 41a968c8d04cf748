"""Pictures that follow their controls, in any host. This needs NumPy alone."""
