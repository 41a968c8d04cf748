"""The questions that only the drills ask. bundled.py gives each one its name."""
