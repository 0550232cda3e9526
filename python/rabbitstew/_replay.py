"""A recording of a trial."""

import html
import re
import tempfile
from pathlib import Path
from typing import Self

from . import _checks, _engine
from ._checks import AnyPath
from ._errors import InputError

FRAME = '<iframe srcdoc="{}" title="{}" allow="fullscreen" style="width: 100%; height: 480px; border: 0"></iframe>'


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

    def export(self, path: AnyPath, *, force: bool = False) -> None:
        """Writes it as `rabbitstew export` does. The extension picks the format: .json, .html, .glb, .gltf or .csv.

        Without `force`, it replaces only a file that Rabbitstew wrote and nobody has changed since.
        """
        export(self._name, self._log, path, ["--force"] if force else [])

    def __repr__(self) -> str:
        return f"<Replay {self._name}>"

    def _repr_html_(self) -> str:
        return FRAME.format(html.escape(_engine.page(self._name, self._log)), html.escape(self._name))


def export(name: str, text: str, path: AnyPath, flags: list[str]) -> None:
    """Has the command line export a file that is only in memory."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "".join(it if it.isalnum() else "-" for it in name[:50] or "replay") + ".json")
        source.write_text(text, encoding="utf-8")
        try:
            _engine.carry_out(["rabbitstew", "export", str(source), f"--output={_checks.path(path)}", *flags])
        except InputError as refusal:
            raise InputError(re.sub("--force$", "force=True", str(refusal))) from None
