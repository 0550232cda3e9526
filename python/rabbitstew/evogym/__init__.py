"""Stands in for the package `evogym`. Importing this registers `rabbitstew/EvoGym-Walker-v0` and the other 31 tasks."""

from . import envs
from .envs import BASELINE_ENV_NAMES
from .utils import (
    VOXEL_TYPES,
    draw,
    get_full_connectivity,
    get_uniform,
    has_actuator,
    hashable,
    is_connected,
    sample_robot,
)

__all__ = [
    "BASELINE_ENV_NAMES",
    "VOXEL_TYPES",
    "draw",
    "envs",
    "get_full_connectivity",
    "get_uniform",
    "has_actuator",
    "hashable",
    "is_connected",
    "sample_robot",
]
