import json

import numpy as np
import pytest

from outlearn.cli import main
from outlearn.levels import level_names
from outlearn.recordings.library import list_recordings
from tests.recorded import record

minari = pytest.importorskip("minari")


@pytest.fixture(autouse=True)
def datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))


def export(capsys, *arguments):
    capsys.readouterr()
    assert main(["demos", "export", "--json", *arguments]) == 0
    return minari.load_dataset(json.loads(capsys.readouterr().out)["dataset_id"])


@pytest.mark.parametrize("level", level_names())
def test_the_recovered_environment_repeats_the_dataset(level, capsys):
    main(["record", level, "--player", "scripted", "--episodes", "2", "--seed", "4"])
    dataset = export(capsys, level)
    env = dataset.recover_environment()
    assert dataset.total_episodes == 2
    episode = dataset[1]
    observation, _ = env.reset(seed=int(next(iter(dataset.storage.get_episode_metadata([1])))["seed"]))
    observations, *rest = zip(*(env.step(action)[:4] for action in episode.actions), strict=True)
    assert np.allclose([observation, *observations], episode.observations, atol=1e-4)
    assert np.allclose(rest, [episode.rewards, episode.terminations, episode.truncations], atol=1e-5)


def test_a_persons_ticks_survive_beside_the_decisions(capsys):
    main(["record", "cartpole/balance", "--player", "keyboard-script", "--episodes", "1", "--seed", "1"])
    episode = export(capsys, "cartpole/balance")[0]
    with np.load(list_recordings().entries[0].path) as arrays:
        ticks = arrays["actions"]
    held = episode.infos["tick_actions"][:-1]
    assert np.array_equal(held.ravel()[: len(ticks)], ticks)
    unanimous = (held == held[:, :1]).all(axis=1)
    assert not unanimous.all() and np.array_equal(episode.actions[unanimous], held[unanimous, 0])


def test_an_export_never_replaces_another(capsys):
    record()
    assert [export(capsys, "sorter").id for _ in range(2)] == ["outlearn/sorter-3-v0", "outlearn/sorter-3-v1"]
    for dataset_id, cause in (
        ("outlearn/sorter-3-v0", "exists already"),
        ("../up-v0", "not a"),
        ("bare", "not a"),
    ):
        assert main(["demos", "export", "sorter", "--id", dataset_id]) == 2
        assert cause in capsys.readouterr().err


def test_a_datasets_environment_has_the_physics_of_its_recordings(outlearn, tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    long_pole = "--set", "pole_length=4"
    outlearn("record", "cartpole/tutorial", "--player", "scripted", "--episodes", 1, *long_pole)
    dataset_id = outlearn("demos", "export", "cartpole/tutorial", *long_pole, "--json").json["dataset_id"]
    environment = minari.load_dataset(dataset_id).recover_environment()
    assert environment.spec.kwargs["parameters"] == {"pole_length": 4}
