"""A stage on its way to another process of this program, or into a copy."""

import json
import pickle
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cloudpickle

from outlearn.errors import UserError, cause_of
from outlearn.levels import Stage, find_stage


@dataclass(frozen=True)
class PortableStage:
    """A simple level's class travels whole, so an edit of its file does not reach the other side."""

    id: str
    options: str
    code: bytes | None = None
    path: Path | None = None
    import_path: tuple[str, ...] = ()  # for the modules that the class comes from, or uses

    @classmethod
    def of(cls, stage: Stage) -> Self:
        try:
            code = cloudpickle.dumps(stage.code) if stage.code else None
        except (pickle.PicklingError, TypeError, ValueError) as error:
            raise UserError(
                f"{stage.title} cannot be handed to another process ({cause_of(error)}). "
                "Make that object in start(), and not at the top of the file."
            ) from error
        import_path = tuple(str(Path(folder).absolute()) for folder in sys.path) if code else ()
        return cls(stage.id, json.dumps(stage.options), code, stage.path, import_path)

    def open(self) -> Stage:
        if self.code is None:
            return find_stage(self.id, **json.loads(self.options))
        from outlearn.levels.simple import running_stage

        sys.path += [folder for folder in self.import_path if folder not in sys.path]
        return running_stage(self.id.partition("/")[2], pickle.loads(self.code), self.path)
