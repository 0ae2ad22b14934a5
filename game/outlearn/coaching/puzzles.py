"""A puzzle: a trainer config that goes wrong, the few controls that may mend it, and a pass mark."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from outlearn import paths
from outlearn.coaching.puzzle_block import FORMAT_VERSION, PuzzleBlock, WrittenControl
from outlearn.errors import NewerFormatError, UserError, refuse_newer, unknown
from outlearn.levels import Stage, find_stage
from outlearn.levels.stage_files import stage_from_file, stage_from_text
from outlearn.players import BASELINES, opponents
from outlearn.runs.config import Goal, TrainingConfig, load_config
from outlearn.runs.config.document import Document, read_document, without_nulls
from outlearn.runs.config.fields import Mistakes, validated
from outlearn.runs.config.settings import Setting, find_setting
from outlearn.runs.limits import check_model_size
from outlearn.runs.models import against
from outlearn.runs.starting import inheriting
from outlearn.sim import Array
from outlearn.sim.seeds import EXAM_SEEDS

YAML_SUFFIXES = (".yaml", ".yml")
STOPPING_TESTS = 10  # in a run that ends once it passes
CURVE_TESTS, CURVE_EPISODES = 4, 12  # in any other, where they only draw its curve


@dataclass(frozen=True)
class Control:
    name: str
    setting: Setting
    title: str
    help: str
    values: tuple[float, ...]  # those that the window offers. Any number between them may be set.
    labels: Mapping[float, str]
    start: float

    def check(self, value: float) -> None:
        low, high = self.values[0], self.values[-1]
        if not low <= value <= high:
            raise UserError(f"In this puzzle, {self.name} must be from {low:g} to {high:g}, not {value:g}.")

    def text(self, value: float) -> str:
        number = f"{value:,.0f}" if abs(value) >= 1000 else np.format_float_positional(value, 6, trim="-")
        return self.labels.get(value) or f"{number.replace('-', '−')} {self.setting.unit}".strip()


@dataclass(frozen=True, eq=False)
class Puzzle:
    id: str
    path: Path
    block: PuzzleBlock
    stage: Stage  # as a person plays it; a duel has the exam's opponents in its other seat
    over_default: bool  # its file holds only changes to the stage's own recipe
    controls: Mapping[str, Control]

    @property
    def title(self) -> str:
        return self.block.title or self.id

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == paths.PUZZLES

    @property
    def start(self) -> dict[str, float]:
        return {name: control.start for name, control in self.controls.items()}

    @cached_property
    def starting_config(self) -> TrainingConfig:
        return self.config({})

    @cached_property
    def key(self) -> str:
        """What attempts are kept under. A file of one's own goes by all that affects its result."""
        if self.is_shipped:
            return self.id
        rules = self.block.model_dump(include={"budget", "pass_mark", "stars"})
        ranges = {name: control.values for name, control in self.controls.items()}
        facts = self.stage.id, self.stage.fingerprint, self.starting_config.card_settings(), rules, ranges
        return "file-" + hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]

    @property
    def stops_on_passing(self) -> bool:
        """Only where its stars ask for few steps, and its own tests can tell that it would pass."""
        stars, mark = self.block.stars, self.block.pass_mark
        return stars is not None and stars.measure == "steps" and mark.mean_score is None and not mark.physics

    def check(self, values: Mapping[str, float]) -> None:
        for name, value in values.items():
            if name not in self.controls:
                raise UserError(
                    f"{name} is not open in the puzzle {self.id}. Choose from: {', '.join(self.controls)}."
                )
            self.controls[name].check(value)

    def config(
        self, values: Mapping[str, float], seed: int | None = None, max_steps: int | None = None
    ) -> TrainingConfig:
        """With the controls at `values`, and the others at their start. `max_steps` spends less."""
        self.check(values)
        budget = self.block.budget
        if max_steps and max_steps > budget.steps:
            raise UserError(f"The puzzle {self.id} has a budget of {budget.steps:,} steps. Ask for no more.")
        config = inheriting(self._written_config({**self.start, **values}, seed))
        steps = min(config.behavior.max_steps, max_steps or budget.steps)
        if config.outlearn.method == "ppo":  # an update is never begun unless it fits
            update = config.arenas * config.rollout_steps
            if update > steps:
                raise UserError(
                    f"One update takes {update:,} steps, and only {steps:,} are allowed. Allow more."
                )
            steps -= steps % update
        if config.uses_demonstrations:
            most = min(config.outlearn.cloning.most_episodes or budget.demonstrations, budget.demonstrations)
            cloning = config.outlearn.cloning.model_copy(update={"most_episodes": most, "held_out": 0.0})
            config = config.with_outlearn(cloning=cloning)
        mark = self.block.pass_mark
        goal, tests = Goal(episodes=CURVE_EPISODES, round_seconds=mark.round_seconds), CURVE_TESTS
        if self.stops_on_passing:
            goal = Goal(
                success_rate=mark.success_rate, episodes=mark.rounds, round_seconds=mark.round_seconds
            )
            tests = STOPPING_TESTS
        # The last model is the one that shows what these settings teach.
        return config.with_behavior(max_steps=steps).with_outlearn(
            goal=goal,
            keep="last",
            max_seconds=None,
            evaluation_interval=max(steps // tests, 1),
            test_opponents=mark.opponents,
        )

    @property
    def exam_seeds(self) -> range:
        return EXAM_SEEDS[: self.block.pass_mark.rounds]

    def exam_physics(self) -> dict[str, Array]:
        """A value for each round. The controls change only practice."""
        mark, spec = self.block.pass_mark, self.stage.spec
        drawn = self.starting_config.draw_evaluation_parameters(np.random.default_rng(0), mark.rounds)
        physics = {setting.name: drawn[setting.name] for setting in spec.physics if setting.name in drawn}
        return physics | {name: np.linspace(*span, mark.rounds) for name, span in mark.physics.items()}

    def _written_config(self, values: Mapping[str, float], seed: int | None = None) -> TrainingConfig:
        steps = None if "max_steps" in self.block.controls else self.block.budget.steps
        return load_config(
            self.stage,
            self.path,
            seed=seed,
            max_steps=steps,
            parameters=values,
            over_default=self.over_default,
        )


def shipped_paths() -> dict[str, Path]:
    """By id, in the campaign's order, which the number at the start of each file's name gives."""
    return {path.stem.partition("-")[2]: path for path in sorted(paths.PUZZLES.glob("*.yaml"))}


def shipped_puzzles() -> list[Puzzle]:
    return [read_puzzle(path) for path in shipped_paths().values()]


def shipped_blocks() -> dict[str, PuzzleBlock]:
    """Enough for a list, and much quicker than reading the puzzles."""
    return {name: _block(path, read_document(path)) for name, path in shipped_paths().items()}


def find_puzzle(name: str) -> Puzzle:
    """By a shipped puzzle's id, or by a file's path."""
    shipped = shipped_paths()
    if name in shipped:
        return read_puzzle(shipped[name])
    if not {".", "/", "\\"} & set(name):
        raise unknown("puzzle", name, [*shipped, "FILE.yaml"])
    return read_puzzle(Path(name))


def is_puzzle_file(path: Path) -> bool:
    return path.suffix.lower() in YAML_SUFFIXES and "puzzle" in read_document(path)


def read_puzzle(path: Path) -> Puzzle:
    document = read_document(path)
    try:
        return _checked_puzzle(path.resolve(), document)
    except NewerFormatError:
        raise
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _block(path: Path, document: Document) -> PuzzleBlock:
    written = document.get("puzzle")
    if written is None:
        raise UserError(
            "It has no `puzzle:` block, so it is no puzzle. Use it on the Train screen, or with --config."
        )
    if isinstance(written, dict) and str(written.get("version")).isdecimal():
        refuse_newer(path, int(written["version"][:9]), FORMAT_VERSION)
    return validated(PuzzleBlock, without_nulls(written), "puzzle")


def _checked_puzzle(path: Path, document: Document) -> Puzzle:
    block, settings = _block(path, document), document.get("outlearn")
    has_base = isinstance(settings, dict) and "base" in settings
    over_default = not (has_base or document.get("behaviors"))
    puzzle_id = path.stem.partition("-")[2] if path.parent == paths.PUZZLES else path.stem
    puzzle = Puzzle(puzzle_id, path, block, _with_opponents(_stage(block, path), block), over_default, {})
    config, mistakes, controls = puzzle._written_config({}), Mistakes(), {}
    for name, control in block.controls.items():
        with mistakes.collecting():
            controls[name] = _control(name, control, config)
    mistakes.raise_any()
    puzzle = replace(puzzle, controls=controls)
    _check_rules(puzzle, config, mistakes)
    mistakes.raise_any()
    check_model_size(puzzle.starting_config)
    return puzzle


def _stage(block: PuzzleBlock, path: Path) -> Stage:
    if block.board is None:
        return find_stage(block.stage)
    if "\n" in block.board:
        return stage_from_text(block.stage, block.board, Path(block.title or path.name))
    return stage_from_file(block.stage, path.parent / block.board.replace("\0", ""))


def _with_opponents(stage: Stage, block: PuzzleBlock) -> Stage:
    names, known = block.pass_mark.opponents, [*opponents(stage), *BASELINES]
    if bool(names) != stage.spec.is_duel:
        remedy = f"Choose from: {', '.join(known)}." if stage.spec.is_duel else f"{stage.id} is none."
        raise UserError(f"A duel needs puzzle.pass_mark.opponents, and only a duel takes them. {remedy}")
    for name in names:
        if name not in known:
            raise unknown("puzzle.pass_mark.opponents name", name, known)
    return against(stage, *names)


def _control(name: str, written: WrittenControl, config: TrainingConfig) -> Control:
    setting = find_setting(config.stage.spec, name)
    start = setting.value_in(config.flat_settings())
    if lessons := config.environment_parameters.get(name):
        start = lessons[-1].sampler.typical
    if start is None:
        raise UserError(
            f"puzzle.controls.{name} has no value to start from. Set {setting.key} in the config."
        )
    return Control(
        name,
        setting,
        written.title or setting.title[:1].upper() + setting.title[1:],
        written.help or setting.help,
        tuple(sorted({*written.values, start})),
        dict(zip(written.values, written.labels, strict=False)),
        start,
    )


def _check_rules(puzzle: Puzzle, config: TrainingConfig, mistakes: Mistakes) -> None:
    block, spec = puzzle.block, puzzle.stage.spec
    for name, control in puzzle.controls.items():
        for value in control.values[0], control.values[-1]:
            with mistakes.collecting():
                puzzle._written_config({name: value})
    limits = {"max_steps": block.budget.steps, "demonstrations": block.budget.demonstrations}
    for name in limits.keys() & puzzle.controls.keys():
        if puzzle.controls[name].values[-1] > limits[name]:
            mistakes.add(f"puzzle.controls.{name} goes past the budget of {limits[name]:,}. Lower it.")
    if config.uses_demonstrations and not block.budget.demonstrations:
        mistakes.add("The config learns from demonstrations. Allow some in puzzle.budget.demonstrations.")
    physics = {setting.name: setting for setting in spec.physics}
    for name, span in block.pass_mark.physics.items():
        with mistakes.collecting():
            if name not in physics:
                raise unknown("puzzle.pass_mark.physics name", name, physics)
            for value in span:
                physics[name].check(value)
    if stars := block.stars:
        rises = stars.measure == "success_rate" or (stars.measure == "score" and spec.score.higher_is_better)
        if stars.three != stars.two and (stars.three > stars.two) != rises:
            mistakes.add("puzzle.stars.three is easier than puzzle.stars.two. Swap them.")
    with mistakes.collecting():
        puzzle.check(block.solution or {})
