"""The exceptions, which have the command line's messages."""


class Error(Exception):
    """Something has failed along the way. The command line would exit with 1."""

    __module__ = "rabbitstew"


class InputError(Error, ValueError):
    """What was given cannot be used. The command line would exit with 2."""

    __module__ = "rabbitstew"
