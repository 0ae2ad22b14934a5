"""The result of one check, of a computer or of a level."""

from dataclasses import dataclass

OK, WARNING, PROBLEM = "ok", "warning", "problem"
ABSENT = "absent"  # for things that the game plays without


@dataclass(frozen=True)
class Finding:
    check: str
    status: str
    detail: str
