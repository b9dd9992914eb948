"""Pendula, a mechanics lab: pendulums, cart-poles, mechanisms and bouncing balls, right to rounding.

    scene = pendula.Scene("double", {"chain.mass.2": 3})
    rows = scene.run(time=10, every=0.01)

Numbers are SI, with angles in radians. Text is read as on the command line, so it may carry a unit: "120deg".
"""

from ._batch import Batch
from ._errors import Error, FileError, InputError, Note, OutOfMemoryError, RunError, UnknownKeyError, WrongTypeError
from ._library import decode as _decode
from ._library import pnd as _pnd
from ._results import (
    Bifurcation,
    Equations,
    Fit,
    Gains,
    Horizon,
    Linear,
    Lyapunov,
    Map,
    Response,
    Result,
    Rows,
    Score,
    Section,
    Spectrum,
    Sweep,
)
from ._scene import Scene, keys, scenes
from ._sim import Sim

__version__: str = _decode(_pnd.version())
__all__ = [
    "Batch",
    "Bifurcation",
    "Equations",
    "Error",
    "FileError",
    "Fit",
    "Gains",
    "Horizon",
    "InputError",
    "Linear",
    "Lyapunov",
    "Map",
    "Note",
    "OutOfMemoryError",
    "Response",
    "Result",
    "Rows",
    "RunError",
    "Scene",
    "Score",
    "Section",
    "Sim",
    "Spectrum",
    "Sweep",
    "UnknownKeyError",
    "WrongTypeError",
    "keys",
    "scenes",
]
