"""Running a submitted notebook, and scoring its tests."""
