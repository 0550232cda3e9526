"""A workbench for evolutionary robotics: evolve bodies and brains, and pit them against a designed robot.

>>> results = rabbitstew.Study("contest").run()
>>> results.outcomes

The names here are stable, as are those in `rabbitstew.gymnasium` and `rabbitstew.pettingzoo`. A module whose
name begins with an underscore is internal.
"""

from . import _engine
from ._body import Body
from ._champion import Champion, Scores
from ._code import Named
from ._controller import Controller, Senses
from ._errors import Error, InputError
from ._genome import Genome
from ._population import Evaluation, Population
from ._progress import Progress
from ._recorder import Recorder
from ._replay import Replay
from ._results import Results
from ._robot import Robot
from ._structure import Part
from ._study import Study, built_in_studies, designed_robot
from ._task import Scene, Task
from ._trial import Trial

__version__: str = _engine.VERSION
ENGINE_REVISION: int = _engine.ENGINE_REVISION

__all__ = [
    "ENGINE_REVISION",
    "Body",
    "Champion",
    "Controller",
    "Error",
    "Evaluation",
    "Genome",
    "InputError",
    "Named",
    "Part",
    "Population",
    "Progress",
    "Recorder",
    "Replay",
    "Results",
    "Robot",
    "Scene",
    "Scores",
    "Senses",
    "Study",
    "Task",
    "Trial",
    "built_in_studies",
    "designed_robot",
]
