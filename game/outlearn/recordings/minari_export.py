"""Demonstrations as a Minari dataset, in the steps of the stage's Gymnasium environment."""

import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import metadata
from pathlib import Path

import gymnasium
import minari
import numpy as np
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_dataset import DATASET_ID_RE
from minari.storage import get_dataset_path

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.levels.env_ids import env_id, env_kwargs
from outlearn.recordings.demonstrations import likeliest_actions, upcoming_actions
from outlearn.recordings.playback import Playback
from outlearn.sim import OUT_OF_TIME


def export_dataset(
    stage: Stage, episodes: Sequence[Playback], dataset_id: str | None = None
) -> tuple[str, Path]:
    """Write a new dataset where Minari keeps them. Returns its id and its folder."""
    buffers = [_buffer(episode) for episode in episodes]
    players = sorted({episode.recording.summary.who for episode in episodes})
    keywords = env_kwargs(stage)
    if physics := stage.spec.changed_physics(episodes[0].parameters):
        keywords["parameters"] = physics
    try:
        dataset_id = _checked_id(dataset_id) if dataset_id else _free_id(stage)
        # A dataset that named a simple level's file would run it for whoever recovers its environment.
        made = nullcontext() if stage.is_simple else gymnasium.make(env_id(stage), **keywords)
        with warnings.catch_warnings(), made as env:
            warnings.filterwarnings("ignore", "`.*` is set to None")  # an author, an e-mail address and so on
            warnings.filterwarnings("ignore", ".*env_spec is None")
            minari.create_dataset_from_buffers(
                dataset_id,
                buffers,
                env,
                observation_space=stage.spec.observation_space,
                action_space=stage.spec.action_space,
                algorithm_name=", ".join(players),
                description=f"Demonstrations of {stage.id} in Outlearn. {stage.goal}",
                requirements=[f"outlearn>={metadata.version('outlearn')}"],
            )
    except OSError as error:
        raise UserError(
            f"Cannot write the dataset: {error}. Set MINARI_DATASETS_PATH to a writable folder that has room."
        ) from error
    return dataset_id, get_dataset_path(dataset_id)


def _checked_id(dataset_id: str) -> str:
    match = DATASET_ID_RE.fullmatch(dataset_id)
    if not match or match["version"] is None:
        raise UserError(f"{dataset_id!r} is not a Minari dataset id. Write it like outlearn/my-sorter-v0.")
    if get_dataset_path(dataset_id).exists():
        raise UserError(f"The dataset {dataset_id} exists already. Give another id, or raise its version.")
    return dataset_id


def _free_id(stage: Stage) -> str:
    name = "".join(letter if letter.isalnum() else "-" for letter in stage.id)
    version = 0
    while get_dataset_path(dataset_id := f"outlearn/{name}-v{version}").exists():
        version += 1
    return dataset_id


def _buffer(episode: Playback) -> EpisodeBuffer:
    spec, period = episode.spec, episode.spec.decision_period
    starts = np.arange(0, episode.length, period)
    boundaries = np.append(starts, episode.length)
    is_last = starts == starts[-1]
    timed_out = episode.recording.summary.cause == OUT_OF_TIME.name
    # Minari's infos have a row for each observation. Row t describes the ticks that follow observation t.
    ticks = np.minimum(boundaries[:, None] + np.arange(period), episode.length - 1)
    return EpisodeBuffer(
        seed=episode.seed,
        observations=episode.observations()[boundaries],
        actions=likeliest_actions(spec, upcoming_actions(spec, episode.all_actions)[starts]),
        rewards=np.add.reduceat(episode.all_reward_terms.sum(axis=1), starts).tolist(),
        terminations=(is_last & (not timed_out)).tolist(),
        truncations=(is_last & timed_out).tolist(),
        infos={
            "tick_actions": episode.all_actions[ticks],
            "in_control": episode.recording.in_control[ticks],
            "success": episode.all_states["success"][boundaries],
        },
    )
