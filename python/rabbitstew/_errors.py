"""The exceptions, which have the command line's messages."""

import traceback
from pathlib import Path


class Error(Exception):
    """Something has failed along the way. The command line would exit with 1."""

    __module__ = "rabbitstew"


class InputError(Error, ValueError):
    """What was given cannot be used. The command line would exit with 2."""

    __module__ = "rabbitstew"


def describe(error: BaseException) -> str:
    """An exception from a user's code in one line, with the last place in that code that it passed through."""
    own = Path(__file__).parent
    frames = [it for it in traceback.extract_tb(error.__traceback__) if Path(it.filename).parent != own]
    # A study's own files go by relative paths, and libraries by absolute ones.
    frames = [it for it in frames if not Path(it.filename).is_absolute()] or frames
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}"
    return place + (str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}")
