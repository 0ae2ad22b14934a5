"""From a file or a shipped recipe, and the choices made on top of it, to a resolved config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pydantic import Field

from outlearn import paths
from outlearn.errors import UserError, refuse_newer, unknown
from outlearn.levels import Stage
from outlearn.runs.config import sections
from outlearn.runs.config.combinations import methods_for, takes_aid, trainer_type_of
from outlearn.runs.config.document import Document, merged, read_document, without_nulls
from outlearn.runs.config.fields import Label, Mistakes, Section, validated
from outlearn.runs.config.resolved import TrainingConfig, resolve
from outlearn.runs.config.settings import ENVIRONMENT, find_setting, nested, with_part

MAX_BASES = 8
_COMMAND_LINE_ONLY = ("run_id", "resume", "force", "load_model", "inference", "results_dir")
# How version 1 treated continuous actions. It had no keys for this.
_VERSION_1_SETTINGS = {"action_range": 1, "entropy_over_axes": "sum"}


class _File(Section):
    IGNORED = ("engine_settings", "torch_settings", "debug", "puzzle")
    behaviors: dict[Label, Document | None] = Field(default_factory=dict)
    default_settings: Document = Field(default_factory=dict)
    environment_parameters: Document = Field(default_factory=dict)
    outlearn: Document = Field(default_factory=dict)
    env_settings: Document = Field(default_factory=dict)
    checkpoint_settings: Document = Field(default_factory=dict)


@dataclass
class _Draft:
    """Settings not yet checked. A None in them undoes what a base recipe set."""

    name: str
    behavior: Document = field(default_factory=dict)
    environment_parameters: Document = field(default_factory=dict)
    outlearn: Document = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    mistakes: Mistakes = field(default_factory=Mistakes)

    @property
    def method(self) -> str:
        return str(self.outlearn.get("method") or trainer_type_of(self.behavior.get("trainer_type"))).lower()

    def changes_trainer(self, trainer_type: object) -> bool:
        present = self.behavior.get("trainer_type") or "ppo"
        return str(trainer_type or present).lower() != str(present).lower()

    def apply(self, behavior: Document, parameters: Mapping[str, Any], outlearn: Document) -> None:
        if self.changes_trainer(behavior.get("trainer_type")):
            # One algorithm's tuning means nothing to the other.
            self.behavior.pop("hyperparameters", None)
            self.outlearn |= {"arenas": None, "method": None}
        if {"hidden_units", "num_layers"} & _keys(behavior.get("network_settings")):
            self.outlearn.pop("layers", None)
            if outlearn.get("layers"):
                self.notes.append("Ignored hidden_units and num_layers, since outlearn.layers is given.")
        self.behavior = merged(self.behavior, behavior)
        self.environment_parameters |= parameters
        self.outlearn |= outlearn

    def set(self, name: str, key: str, value: object) -> None:
        """Change the one setting that is called `name` and lies at `key`."""
        section, _, rest = key.partition(".")
        if section == "outlearn":
            self.outlearn = merged(self.outlearn, nested(rest, value))
        elif section != ENVIRONMENT:
            self.apply(nested(key, value), {}, {})
        elif rest == name:
            self.environment_parameters[name] = value
        else:
            parameter, _, part = rest.partition(".")
            changed = with_part(self.environment_parameters.get(parameter), part, value)
            if changed is None:
                needed = "a curriculum" if part.startswith("curriculum") else "a uniform sampler"
                self.mistakes.add(f"{name} needs {needed} for {parameter}. Write one, or set {parameter}.")
            else:
                self.environment_parameters[parameter] = changed


def load_config(
    stage: Stage,
    source: str | Path | None = None,
    *,
    method: str | None = None,
    demos: bool | None = None,
    aids: Sequence[str] = (),
    seed: int | None = None,
    max_steps: int | None = None,
    max_seconds: float | None = None,
    init_path: str | None = None,
    opponent: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    over_default: bool = False,
) -> TrainingConfig:
    """`source` is a path or a recipe's name. The other arguments override it, where they are not None.

    `parameters` may hold any name that `find_setting` knows. With `over_default`, the source holds only
    changes to the stage's own recipe. Each of `aids` brings its own, unless the config uses it already.
    """
    if method not in (None, *sections.METHODS):
        raise unknown("method", method, methods_for(stage))
    aids = [aids] if isinstance(aids, str) else aids
    for aid in set(aids) - set(sections.AIDS):
        raise unknown("aid", aid, sections.AIDS)
    variant = "demos" if demos and method in (None, "ppo") else method
    draft = _Draft(stage.level)
    layers: list[str | Path] = [*_default_recipes(stage, variant)] if over_default or not source else []
    for layer in [*layers, source] if source else layers:
        path = _locate(layer)
        try:
            _read(path, draft, stage, MAX_BASES)
        except UserError as error:  # nothing more can be checked
            draft.mistakes.add(error)
            draft.mistakes.raise_any()
    signals = _keys(without_nulls(draft.behavior.get("reward_signals")))
    if signals.intersection(sections.SIGNALS) and "extrinsic" not in signals:  # as in ML-Agents
        draft.apply({"reward_signals": {"extrinsic": {"strength": 0}}}, {}, {})
        draft.notes.append("reward_signals has no extrinsic, so the level's own reward is not used.")
    trainer_type = method and trainer_type_of(method)
    if source and draft.changes_trainer(trainer_type):
        draft.notes.append(f"Ignored the hyperparameters in {path.name}, which are not for {trainer_type}.")
    draft.apply(
        without_nulls({"trainer_type": trainer_type, "max_steps": max_steps, "init_path": init_path}),
        {},
        without_nulls({"method": method, "demos": demos, "seed": seed, "max_seconds": max_seconds}),
    )
    if stage.spec.needs_memory and layers and takes_aid(draft.method, "memory"):
        aids = ("memory", *aids)
    for aid in aids:
        _add_aid(aid, draft, stage, is_default=bool(layers))
    if opponent is not None:
        draft.outlearn |= {"opponents": [opponent], "opponent_share": None, "test_opponents": None}
    for name, value in (parameters or {}).items():
        with draft.mistakes.collecting():
            draft.set(name, find_setting(stage.spec, name).key, value)
    parts = {name: getattr(draft, name) for name in ("behavior", "environment_parameters", "outlearn")}
    return resolve(stage, path.stem, draft.name, parts, draft.notes, draft.mistakes)


def recipe_names() -> list[str]:
    return sorted(path.stem for path in paths.RECIPES.glob("*.yaml"))


def stage_recipes(stage: Stage) -> dict[str, str]:
    """The default recipe, then the described ones whose `stages` include this one."""
    found = {stage.recipe: ""}
    for name in recipe_names():
        block = read_document(paths.RECIPES / f"{name}.yaml").get("outlearn") or {}
        fits = any(fnmatchcase(stage.id, pattern) for pattern in block.get("stages", ()))
        if name == stage.recipe or (fits and "description" in block):
            found[name] = block.get("description", "")
    return found


def _default_recipes(stage: Stage, variant: str | None) -> list[str]:
    """The stage's own, and over it whatever is shipped for a method or for `demos`."""
    return [stage.recipe, *(_recipes_of(variant, stage) if variant else ())]


def _recipes_of(variant: str, stage: Stage) -> list[str]:
    return [name for name in (variant, f"{stage.recipe}-{variant}") if name in recipe_names()]


def _add_aid(aid: str, draft: _Draft, stage: Stage, *, is_default: bool) -> None:
    """Only the stage's own recipe is retuned for an aid. Any other config keeps its settings."""
    section = draft.behavior.get("network_settings" if aid == "memory" else "reward_signals")
    block = section.get(aid) if isinstance(section, dict) else None
    is_off = isinstance(block, dict) and str(block.get("memory_size", block.get("strength"))) in ("0", "0.0")
    if block is None or is_off:
        name, description = draft.name, draft.outlearn.get("description")
        for recipe in _recipes_of(aid, stage) if is_default else [aid]:
            _read(_locate(recipe), draft, stage, MAX_BASES)
        draft.name, draft.outlearn["description"] = name, description


def _locate(source: str | Path, folder: Path = Path()) -> Path:
    if source in recipe_names():
        return paths.RECIPES / f"{source}.yaml"
    is_bare_name = isinstance(source, str) and not {".", "/", "\\"} & set(source)
    if is_bare_name and not (folder / str(source)[:64]).is_file():
        raise unknown("recipe", source, recipe_names())
    if "\0" in str(source):
        raise UserError(f"{source!r} is not a file name. Check the path.")
    return folder / source


def _read(path: Path, draft: _Draft, stage: Stage, bases_left: int) -> None:
    document = read_document(path)
    version = _version(document)
    refuse_newer(path, version, sections.FORMAT_VERSION)
    if any({"trainer", "batch_size", "use_recurrent"} & _keys(section) for section in document.values()):
        raise _flat_layout(path, document, stage)
    file = _sound_sections(document, draft.mistakes)
    outlearn = dict(file.outlearn)
    outlearn.pop("version", None)
    if version == 1:
        outlearn = _VERSION_1_SETTINGS | outlearn
    if (base := outlearn.pop("base", None)) is not None:
        if not bases_left:
            raise UserError(f"outlearn.base goes over {MAX_BASES} files deep. Check that it is not circular.")
        _read(_locate(str(base), path.parent), draft, stage, bases_left - 1)

    name = _choose_behavior(file, outlearn.pop("behavior", None), stage)
    draft.name = name or draft.name
    behavior = file.behaviors.get(name) or {}
    if file.default_settings:
        behavior = merged(without_nulls(file.default_settings), without_nulls(behavior))
    if behavior.get("framework") is not None:
        draft.notes.append(f"Ignored framework in {path.name}, as ML-Agents does.")
    if (start := file.checkpoint_settings.get("initialize_from")) and not behavior.get("init_path"):
        behavior = behavior | {"init_path": start}
    if (seed := file.env_settings.get("seed")) not in (None, "-1"):
        outlearn.setdefault("seed", seed)
    draft.apply(behavior, file.environment_parameters, {"description": None} | outlearn)
    draft.notes += [
        f"Ignored checkpoint_settings.{key} in {path.name}: only the command line manages runs."
        for key in _COMMAND_LINE_ONLY
        if str(file.checkpoint_settings.get(key)).lower() not in ("none", "false", "results")
    ]


def _version(document: Document) -> int:
    block = document.get("outlearn")
    stated = {"version": block.get("version")} if isinstance(block, dict) else {}
    return validated(sections.OutlearnSettings, without_nulls(stated), "outlearn").version


def _sound_sections(document: Document, mistakes: Mistakes) -> _File:
    """The file without its faulty sections, so that the others are still checked."""
    sound = {}
    for key, section in document.items():
        if section is not None:
            with mistakes.collecting():
                validated(_File, {key: section})
                sound[key] = section
    return validated(_File, sound)


def _flat_layout(path: Path, document: Document, stage: Stage) -> UserError:
    """ML-Agents' own converter needs Python 3.10, so this says where the file's keys belong today."""
    keys = {key for section in document.values() for key in _keys(section)}
    homes = {
        "hyperparameters": sections.PpoSettings.model_fields | sections.SacSettings.model_fields,
        "network_settings": sections.NetworkSettings.model_fields,
    }
    moves = [
        f"{', '.join(sorted(keys & fields.keys()))} under `{home}:`"
        for home, fields in homes.items()
        if keys & fields.keys()
    ]
    places = "; ".join(["trainer as `trainer_type`", *moves, "the rest under the same names"])
    return UserError(
        f"{path} has the flat layout of ML-Agents before 2020. Make a new file with "
        f"`outlearn train {stage.id} --dry-run > new.yaml`, and copy your values into it: {places}."
    )


def _choose_behavior(file: _File, wanted: object, stage: Stage) -> str:
    names = list(file.behaviors)
    if wanted is not None:
        if wanted not in names:
            raise unknown("behavior", wanted, names)
        return str(wanted)
    if len(names) <= 1:
        return "".join(names)
    fitting = [name for name in names if stage.level in "".join(filter(str.isalpha, name.lower()))]
    if len(fitting) != 1:
        raise UserError(
            f"There are several behaviors: {', '.join(names)}. Pick one with `outlearn: {{behavior: NAME}}`."
        )
    return fitting[0]


def _keys(section: object) -> set[str]:
    return set(section) if isinstance(section, dict) else set()
