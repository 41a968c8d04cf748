"""The command that builds the site: python -m kddlib.site."""

from kddtools.site.command import main

if __name__ == "__main__":
    main()
