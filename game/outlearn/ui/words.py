"""Titles and plain words for the window, in place of the ids that the command line and files use."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from outlearn import paths
from outlearn.levels import Level, Stage, find_level, full_title, level_names
from outlearn.levels.stage import FILE_LEVEL
from outlearn.players import Player
from outlearn.players.names import KEYBOARD_SCRIPT, PERSON, RANDOM, SCRIPTED
from outlearn.sim import Parameter, Spec

if TYPE_CHECKING:
    from outlearn.players.origin import Lineage, Origin

METHODS = {
    "ppo": "trial and error",
    "sac": "trial and error, studying old tries",
    "dqn": "weighing each move",
    "gail": "acting like its teacher",
    "self-play": "playing itself",
    "clone": "copying",
    "self-imitate": "copying its own best rounds",
    "ppo with demonstrations": "copying, then practice",
}
AIDS = {"memory": "memory", "curiosity": "curiosity", "rnd": "novelty", "gail": "likeness"}
PLAYERS = {SCRIPTED: "the script", RANDOM: "random moves", KEYBOARD_SCRIPT: "the slow script"}


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def against_it(stage: Stage) -> str:
    """The button that sets the person against a model."""
    return "Play it" if stage.spec.is_duel else "Race it"


def method_words(method: str) -> str:
    """What follows "learned by". `method` is as a model's card or a run's record has it."""
    return METHODS.get(method, "another method")


def name_words(name: str) -> str:
    """Who played one of the recordings in the person's own library."""
    return "you" if name == PERSON else PLAYERS.get(name, name)


def stage_words(stage_id: str) -> str:
    """The title of a stage that is known only by its id, as in a list of runs or recordings."""
    stage = _stage_like(stage_id)
    if stage_id.startswith(f"{FILE_LEVEL}/"):
        return capitalized(stage_id.partition("/")[2].replace("-", " "))
    if stage is None:
        return stage_id
    level = find_level(stage.level)
    if stage.id == stage_id:
        return full_title(stage)
    if level.stage_file and stage_id == f"{level.name}/{level.stage_file.stage_name}":
        return f"{level.title} · your own {level.stage_file.noun}"
    return stage_id


def stage_spec(stage_id: str) -> Spec | None:
    """Enough to name the settings of a stage that is known only by its id."""
    stage = _stage_like(stage_id)
    return stage.spec if stage else None


def _stage_like(stage_id: str) -> Stage | None:
    """That stage, or else its level's first one."""
    level_name, _, name = stage_id.partition("/")
    if level_name not in level_names():
        return None
    level = find_level(level_name)
    return _stage(level, name if name in level.stage_names else level.stage_names[0])


@cache
def _stage(level: Level, name: str) -> Stage:
    return level.stage(name)


def amount_words(parameter: Parameter, value: float) -> str:
    """Such as `2 m` or `9°`."""
    unit = parameter.unit
    return f"{value:g} {unit}" if unit[:1].isalpha() else f"{value:g}{unit}"


def physics_words(spec: Spec | None, physics: Mapping[str, float]) -> str:
    """Such as `Pole length 2 m, gust strength 3×`. Empty for no physics."""
    return _settings_words(spec, {name: (value, value) for name, value in physics.items()})


def trained_physics_words(spec: Spec | None, origin: "Origin") -> str:
    """As `physics_words`, with the settings that varied in training too: `Pole length 1 to 8 m`."""
    fixed = {name: (value, value) for name, value in origin.physics.items()}
    return _settings_words(spec, fixed | origin.physics_ranges)


def _settings_words(spec: Spec | None, ranges: Mapping[str, tuple[float, float]]) -> str:
    phrases = []
    for name, (low, high) in ranges.items():
        # A model's card may name a setting of another stage.
        parameter = spec.parameters.get(name) if spec else None
        title = parameter.title if parameter else name.replace("_", " ")
        amount = amount_words(parameter, high) if parameter else f"{high:g}"
        phrases.append(f"{title} {amount}" if low == high else f"{title} {low:g} to {amount}")
    return capitalized(", ".join(map(uncapitalized, phrases)))


def lineage_phrases(lineage: "Lineage") -> list[str]:
    """Nothing for a model that started from scratch, with no demonstrations."""
    phrases = [lineage.inheritance(_steps_words)] if lineage.started_from else []
    rounds = []
    for name, count in lineage.all_demonstrations.most_common():
        player = "hand" if name == PERSON else name_words(name)  # the model may be someone else's
        rounds.append(f"{counted(count, 'round')} played by {player}")
    if rounds:
        phrases.append(f"studied {' and '.join(rounds)}")
    return phrases


def player_words(player: Player) -> str:
    """What a player is, to follow its name: `learned by trial and error on Sorter · 20 tiles, in ...`."""
    card = player.card
    if card is None:
        return player.plain_description
    spec = player.stage.spec
    words = f"learned by {method_words(card.method)} on {stage_words(card.stage)}"
    words += f", in {_steps_words(card.steps)}"
    if physics := trained_physics_words(spec, card):
        words += f", with {uncapitalized(physics)}"
    if card.rules_version != spec.rules_version:
        words += ", under other rules"
    return "; ".join([words, *lineage_phrases(card.lineage)])


def _steps_words(steps: int) -> str:
    if steps >= 1_000_000:
        return f"{round(steps / 1e6, 1):,g} million steps"
    return counted(steps, "step")


def saved_words(path: Path) -> str:
    """What follows "Saved as": `maze.txt, in the boards folder of your Outlearn data`."""
    folder, home = path.absolute().parent, paths.home()
    if folder == home:
        return f"{path.name}, in your Outlearn data folder"
    if folder.is_relative_to(home):
        return f"{path.name}, in the {folder.relative_to(home).as_posix()} folder of your Outlearn data"
    return f"{path.name}, in the folder {folder.name or folder}"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalized(text: str) -> str:
    return text[:1].lower() + text[1:]
