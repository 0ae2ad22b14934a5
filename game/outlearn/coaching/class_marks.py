"""Marking a class's models against a puzzle: the exam's result, and whatever their cards give away."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from outlearn.coaching.marking import stars_won
from outlearn.coaching.puzzles import Puzzle
from outlearn.errors import UserError, first_few
from outlearn.players import opponents
from outlearn.players.card import ModelCard
from outlearn.runs.config.sections import OFF_POLICY
from outlearn.runs.config.settings import ENVIRONMENT
from outlearn.runs.resuming import only_stops
from outlearn.runs.starting import starting_lineage
from outlearn.scoring.standings import Entrant, PuzzleMark

CAUTION = (
    "Budgets and settings are read from each model's card, and a card can be forged. "
    "Equal settings and seeds give identical models, so that flag alone proves no copying."
)
# These change nothing that is learned, or are checked against the budget instead.
_UNCHECKED_KEYS = {"seed", "init_path", "cloning.most_episodes", "cloning.held_out", "cloning.player"}
MOST_NAMED = 4


def marked(puzzle: Puzzle, entries: Sequence[Entrant]) -> list[Entrant]:
    """Those that played gain their stars and their flags. A flag takes no star away."""
    results = []
    for entry in entries:
        stars = stars_won(puzzle, entry.evaluation, entry.card) if entry.evaluation else 0
        flags = list(_flags(puzzle, entry.card)) if entry.evaluation else []
        if entry.copy_of:
            flags.append(f"is identical to {', '.join(entry.copy_of)}, and may be a copy")
        results.append(replace(entry, mark=PuzzleMark(stars, tuple(flags))))
    return results


def _flags(puzzle: Puzzle, card: ModelCard | None) -> Iterator[str]:
    if card is None:
        yield "has no Outlearn card, so its training cannot be checked"
        return
    config, budget, lineage = puzzle.starting_config, puzzle.block.budget, card.lineage
    given = starting_lineage(config)
    steps = card.steps + max(lineage.inherited_steps - given.inherited_steps, 0)
    allowed = card.settings.get("max_steps")
    # SAC and DQN finish the round of training in which their steps run out.
    overrun = max(card.steps - allowed, 0) if card.method in OFF_POLICY and isinstance(allowed, int) else 0
    if steps - overrun > budget.steps:
        yield f"broke the budget, with {steps:,} steps for {budget.steps:,}"
    elif isinstance(allowed, int) and allowed > budget.steps:
        yield f"broke the budget, with a run of up to {allowed:,} steps for {budget.steps:,}"
    rounds = (lineage.all_demonstrations - given.all_demonstrations).total()
    if rounds > budget.demonstrations:
        yield f"broke the budget, with {rounds:,} demonstrations for {budget.demonstrations:,}"
    if lineage.started_from and lineage.started_from != given.started_from:
        yield f"started from another model, {lineage.started_from}"
    for teacher in lineage.demonstrations.keys() & opponents(puzzle.stage).keys():
        yield f"learned from rounds of the shipped {teacher}"
    if (card.stage, card.options) != (config.stage.id, config.stage.options):
        yield "was trained on another stage or board"
    elif card.settings:
        yield from _changed_settings(puzzle, card)
    else:
        yield "does not record its settings, so its controls cannot be checked"


def _changed_settings(puzzle: Puzzle, card: ModelCard) -> Iterator[str]:
    found = {name: control.setting.value_in(card.settings) for name, control in puzzle.controls.items()}
    values = {name: value for name, value in found.items() if value is not None and name != "max_steps"}
    try:
        expected = puzzle.config(values).card_settings()
    except UserError as error:
        yield f"set a control out of bounds ({str(error).rstrip('.')})"
        return
    changed = [
        _short_name(key)
        for key in dict.fromkeys([*expected, *card.settings])
        if expected.get(key) != card.settings.get(key)
        and not (only_stops(key) or key.removeprefix("outlearn.") in _UNCHECKED_KEYS)
    ]
    if names := list(dict.fromkeys(changed)):
        yield f"changed a closed control ({first_few(names, MOST_NAMED)})"


def _short_name(key: str) -> str:
    parts = key.split(".")
    return parts[1] if parts[0] == ENVIRONMENT and parts[1:] else parts[-1]
