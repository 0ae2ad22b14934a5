"""The ways in which a caller may name a stage or a model."""

from os import PathLike
from typing import TypeAlias

from outlearn.levels import Stage
from outlearn.levels.opening import open_stage
from outlearn.levels.simple.level import SimpleLevel

# An id such as "sorter/20", the path of a level's file, or a level's class.
StageName: TypeAlias = str | PathLike[str] | type[SimpleLevel] | Stage
# An opponent's name, a run's id, the path of an ONNX file, or a `TrainedRun`.
ModelName: TypeAlias = str | PathLike[str]


def named_stage(stage: StageName) -> Stage:
    return stage if isinstance(stage, Stage) else open_stage(stage)
