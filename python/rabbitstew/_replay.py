"""A recording of a trial."""

import html
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypedDict, Unpack

from . import _checks, _engine
from ._checks import AnyPath
from ._errors import InputError

if TYPE_CHECKING:
    from ._code import Library

FRAME = '<iframe srcdoc="{}" title="{}" allow="fullscreen" style="width: 100%; height: 480px; border: 0"></iframe>'


class PictureOptions(TypedDict, total=False):
    """How `export` draws a picture or a video. Each is the flag of `rabbitstew export` that has the same name."""

    size: tuple[int, int]
    time: float
    frames: int
    columns: int
    start: float
    end: float
    speed: float
    azimuth: float
    elevation: float
    zoom: float
    dark: bool
    trails: bool


def picture_flags(options: PictureOptions) -> list[str]:
    """The command line checks the values."""
    flags = []
    for name, value in options.items():
        if name not in PictureOptions.__annotations__:
            raise TypeError(f"export() got an unexpected keyword argument {name!r}")
        if name == "dark":
            flags += ["--dark"] if value else []
        elif name == "trails":
            flags += [] if value else ["--no-trails"]
        elif name == "size" and isinstance(value, tuple | list):
            flags.append(f"--size={'x'.join(map(str, value))}")
        elif value is not None:
            flags.append(f"--{name}={value}")
    return flags


class Replay:
    """A recording, which shows itself in a notebook."""

    def __init__(self, path: AnyPath) -> None:
        """Reads a Review log."""
        self._name, self._log = _checks.path(path).stem, _engine.read_log(_checks.path(path))

    @classmethod
    def _of(cls, name: str, log: str) -> Self:
        replay = cls.__new__(cls)
        replay._name, replay._log = name, log
        return replay

    @property
    def log(self) -> str:
        """The text of its Review log."""
        return self._log

    def export(
        self,
        path: AnyPath,
        *,
        fps: float | None = None,
        force: bool = False,
        **picture: Unpack[PictureOptions],
    ) -> None:
        """Writes it as `rabbitstew export` does. The extension picks the format: .json, .html, .glb, .gltf, .csv, .png,
        .gif, .mp4 or .webm.

        Without `force`, it replaces only a file that Rabbitstew wrote and nobody has changed since.
        """
        flags = picture_flags(picture) + ([] if fps is None else [f"--fps={fps}"])
        export(self._name, self._log, path, flags + ["--force"] * bool(force))

    def __repr__(self) -> str:
        return f"<Replay {self._name}>"

    def _repr_html_(self) -> str:
        return FRAME.format(html.escape(_engine.page(self._name, self._log)), html.escape(self._name))


def export(name: str, text: str, path: AnyPath, flags: list[str], library: "Library | None" = None) -> None:
    """Has the command line export a file that is only in memory. The library decides what code may run."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "".join(it if it.isalnum() else "-" for it in name[:50] or "replay") + ".json")
        source.write_text(text, encoding="utf-8")
        try:
            _engine.carry_out(
                ["rabbitstew", "export", str(source), f"--output={_checks.path(path)}", *flags], library
            )
        except InputError as refusal:
            raise InputError(re.sub("--force$", "force=True", str(refusal))) from None
