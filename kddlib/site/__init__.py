"""Holds only the entry point of `python -m kddlib.site`. The builder is `kddtools.site`."""
