"""Notebooks as a static site, in which the same Python runs in the visitor's browser."""


class SiteError(ValueError):
    """The site cannot be built. The message names the cause and the way out."""
