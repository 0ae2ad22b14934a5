"""What a command knows of its own start."""

from dataclasses import dataclass, field
from threading import Event


@dataclass(frozen=True)
class Launch:
    began: float  # by `time.monotonic`
    stop: Event = field(default_factory=Event)  # asks a training run to save and end
