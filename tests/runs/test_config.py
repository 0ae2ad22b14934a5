import numpy as np
import pytest
import yaml

from outlearn.errors import UserError
from outlearn.levels import all_stages, find_stage
from outlearn.runs.config import load_config, stage_recipes

PLAIN = """\
behaviors:
  AnyName:
    trainer_type: ppo
    hyperparameters:
      batch_size: 100
      buffer_size: 1000
      learning_rate: 0.001
      learning_rate_schedule: constant
    network_settings:
      hidden_units: 24
      num_layers: 3
    max_steps: 50000000
    time_horizon: 50
"""

# The shape of the configuration.yaml that ML-Agents writes beside its results.
GENERATED = """\
default_settings: null
behaviors:
  Tiles:
    trainer_type: ppo
    hyperparameters: {batch_size: 100, buffer_size: 1000, shared_critic: false, beta_schedule: constant}
    checkpoint_interval: 500000
    network_settings:
      {normalize: true, vis_encode_type: simple, memory: null, goal_conditioning_type: hyper}
    reward_signals:
      extrinsic: {gamma: 0.9, strength: 1.0, network_settings: {hidden_units: 128, memory: null}}
    init_path: null
    even_checkpoints: false
    threaded: false
    self_play: null
    behavioral_cloning: null
env_settings: {env_path: null, base_port: 5005, num_envs: 1, seed: 41}
engine_settings: {width: 84, time_scale: 20, no_graphics: false}
environment_parameters:
  num_tiles:
    curriculum:
    - value: {sampler_type: constant, sampler_parameters: {seed: 7, value: 2.0}}
      name: num_tiles
      completion_criteria: null
checkpoint_settings: {run_id: null, initialize_from: null, resume: false, force: true, results_dir: results}
torch_settings: {device: null}
debug: false
"""


@pytest.fixture
def load(tmp_path):
    def load(text, stage="sorter/20", **overrides):
        path = tmp_path / "config.yaml"
        path.write_bytes(text.encode())
        return load_config(find_stage(stage), path, **overrides)

    return load


def parameter(written):
    return yaml.safe_dump({"environment_parameters": {"num_tiles": written}})


def sampler(kind, **parameters):
    return {"sampler_type": kind, "sampler_parameters": parameters}


def test_defaults_are_those_of_ml_agents_and_sizes_are_derived(load):
    config = load(PLAIN)
    ppo = config.behavior.ppo
    assert (ppo.beta, ppo.epsilon, ppo.lambd, ppo.num_epoch) == (5e-3, 0.2, 0.95, 3)
    assert ppo.beta_schedule == ppo.epsilon_schedule == "constant"
    assert (config.layers, config.arenas, config.rollout_steps) == ([24, 24, 24], 20, 50)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("50000000", "5.0e7").replace("0.001", "1e-3"),
        PLAIN.replace("50000000", "50e6"),
        PLAIN.replace("ppo", "PPO").replace("constant", "Constant").replace(" ", "\N{NO-BREAK SPACE}"),
        PLAIN.replace("50000000", "50_000_000"),
        PLAIN.replace("time_horizon: 50", "time_horizon: 050\n    init_path:\n    summary_freq: null"),
        PLAIN.replace("behaviors:\n  AnyName:", "behaviors: {AnyName: }\ndefault_settings:"),
        "debug: &sizes {hidden_units: 24, num_layers: 1}\n" + PLAIN.replace("hidden_units: 24", "<<: *sizes"),
    ],
)
def test_a_file_as_people_write_it_reads_like_a_clean_one(load, text):
    assert load(text).to_document() == load(PLAIN).to_document()


def test_a_generated_dump_is_taken_and_its_force_is_only_noted(load):
    config = load(GENERATED)
    assert config.behavior.network_settings.normalize
    assert config.outlearn.seed == 41
    assert config.environment_parameters["num_tiles"][0].sampler.typical == 2
    assert ["checkpoint_settings.force" in note for note in config.notes] == [True]


def test_no_size_is_dropped_silently(load):
    written = load(PLAIN + "outlearn: {arenas: 10, layers: [8, 8]}")
    assert [note.split()[1] for note in written.notes] == ["hidden_units", "is"]
    edited = load(
        written.to_yaml().replace("hidden_units: 8", "hidden_units: 9").replace("horizon: 100", "horizon: 25")
    )
    assert (edited.layers, edited.arenas, edited.rollout_steps, edited.notes) == ([9, 9], 40, 25, ())
    assert "not for sac" in load(PLAIN, "labyrinth", method="sac").notes[0]


def test_a_behavior_overrides_default_settings(load):
    config = load("default_settings: {max_steps: 7, summary_freq: 9}\n" + PLAIN)
    assert (config.behavior.max_steps, config.behavior.summary_freq) == (50_000_000, 9)


def test_among_several_behaviors_the_levels_own_or_the_named_one_is_used(load):
    text = "behaviors: {Walker: {max_steps: 1}, MySorter: {max_steps: 2}}\n"
    assert load(text).behavior.max_steps == 2
    assert load(text + "outlearn: {behavior: Walker}").behavior.max_steps == 1
    with pytest.raises(UserError, match="several behaviors: Walker, MySorter"):
        load(text, "cartpole")


def lesson(value, **criteria):
    return {"value": value, "completion_criteria": criteria or None}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (PLAIN.replace("batch_size", "batchsize"), "'batchsize'. Did you mean 'batch_size'"),
        (PLAIN.replace("behaviors", "behaviours"), "Did you mean 'behaviors'"),
        (PLAIN.replace("50000000", "1,000"), r"AnyName\.max_steps.*'1,000'"),
        (PLAIN.replace("0.001", ".nan"), "learning_rate"),
        (PLAIN.replace("ppo", "poca"), "trainer_type.*poca"),
        (PLAIN.replace("ppo", "sac"), "SAC needs continuous actions"),
        (PLAIN.replace("num_layers: 3", "memory: {memory_size: 7}"), "memory_size"),
        (PLAIN.replace("num_layers: 3", "memory: {sequence_length: 128}"), "must fit in a batch of 100"),
        (PLAIN.replace("batch_size: 100", "shared_critic: true"), "shared_critic changes"),
        (PLAIN.replace("batch_size: 100", "tau: 0.1"), "Unknown key 'tau'"),
        (PLAIN + "    init_path: results/a/checkpoint.pt", "init_path: An ML-Agents checkpoint"),
        (PLAIN + "    behavioral_cloning: {steps: 1}\noutlearn: {method: self-imitate}", "do not work with"),
        ("```yaml\n" + PLAIN, "Line 1, '```yaml'"),
        (PLAIN + "    self_play: {window: 1}", "self_play needs a duel"),
        (PLAIN + "    reward_signals: {extrinsic: {strength: 0}}", "nothing to learn from"),
        (PLAIN + "    max_steps: 3", "Line 14 sets 'max_steps' a second time"),
        (PLAIN.replace("    max_steps", "\tmax_steps"), "Line 12.*not tabs"),
        (PLAIN + "outlearn: {version: 3, novelty: 1}", "format version 3"),
        (PLAIN + "outlearn: {base: config.yaml}", "circular"),
        (PLAIN + "outlearn: {base: sortr}", "Unknown recipe 'sortr'"),
        (PLAIN + "outlearn: {sensing: blind}", "takes no sensing"),
        ("default:\n  trainer: ppo\n  batch_size: 8", "before 2020"),
        ("behaviors: !!python/object/apply:os.getcwd []", "plain values"),
        ("", "not a training config"),
        ("environment_parameters: {gravity: 3}", "'gravity'.*Choose from: .*num_tiles"),
        (parameter(21), "num_tiles must be from"),
        (parameter("many"), "num_tiles.*'many'"),
        (parameter(sampler("uniform", min_value=1, max_value=99)), "num_tiles must be from"),
        (parameter(sampler("uniform", min_value=5, max_value=2)), "Swap them"),
        (parameter(sampler("gausian")), "Did you mean 'gaussian'"),
        (parameter({"curriculum": [lesson(2), lesson(3)]}), "curriculum.0 has no completion_criteria"),
        (parameter({"curriculum": [lesson(2, measure="success", threshold=80), lesson(3)]}), "from 0 to 1"),
    ],
)
def test_a_mistake_is_refused_by_name_in_one_line(load, text, complaint):
    with pytest.raises(UserError, match=complaint) as refusal:
        load(text)
    assert "\n" not in str(refusal.value)


def test_samplers_draw_what_they_say_within_the_parameters_range(load):
    def draws(written):
        config = load(parameter(written))
        return config.environment_parameters["num_tiles"][0].sampler.draw(np.random.default_rng(0), 4000)

    assert set(draws(4)) == {4}
    even = draws(sampler("uniform", min_value=2, max_value=6))
    assert (even.min(), even.mean(), even.max()) == pytest.approx((2, 4, 6), abs=0.1)
    bell = draws(sampler("gaussian", mean=19, st_dev=2))
    assert (np.median(bell), bell.max()) == pytest.approx((19, 20), abs=0.1)
    split = draws(sampler("multirangeuniform", intervals=[[1, 2], [10, 13]]))
    assert not ((split > 2) & (split < 10)).any()
    assert (split < 5).mean() == pytest.approx(0.25, abs=0.03)


def test_evaluation_uses_last_lessons_and_nothing_that_only_shapes_practice(load):
    lessons = [lesson(2, measure=measure, threshold=0.5) for measure in ("reward", "progress", "success")]
    written = {"num_tiles": 3, "reward_right_tile": {"curriculum": [*lessons, lesson(5, threshold=1)]}}
    config = load(yaml.safe_dump({"environment_parameters": written}))
    assert config.evaluation_parameters == {"reward_right_tile": 5}
    assert config.environment_parameters["reward_right_tile"][-1].completion_criteria is None


def test_a_file_builds_on_its_base_and_null_takes_a_setting_away(load, tmp_path):
    base = PLAIN + "environment_parameters: {num_tiles: 3}\noutlearn: {seed: 4, goal: {mean_score: 9}}"
    (tmp_path / "base.yaml").write_text(base)
    config = load(
        "behaviors: {Other: {hyperparameters: {batch_size: 10}}}\nenvironment_parameters: {num_tiles: null}\n"
        "outlearn: {base: base.yaml, goal: {success_rate: 0.5}}",
        max_steps=77,
    )
    assert (config.behavior.ppo.batch_size, config.behavior.ppo.buffer_size) == (10, 1000)
    assert (config.outlearn.seed, config.behavior.max_steps, config.environment_parameters) == (4, 77, {})
    assert (config.outlearn.goal.success_rate, config.outlearn.goal.mean_score) == (0.5, None)


def test_every_offered_recipe_resolves_and_reads_back_unchanged(load):
    for stage in all_stages():
        for recipe, description in stage_recipes(stage).items():
            config = load_config(stage, recipe)
            assert description or recipe == stage.policy
            assert load(config.to_yaml(), stage.id).to_document() == config.to_document()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("labyrinth/01 --method dqn", "DQN needs discrete actions"),
        ("sorter/duel --method dqn", "is a duel, which dqn cannot learn"),
        ("cartpole --method dqn --with memory", "memory does not work with dqn"),
        ("cartpole --method dqn --demos", "do not work with dqn"),
        ("labyrinth/01 --method sac --with curiosity", "curiosity does not work with sac"),
        ("cartpole --method clone --with rnd", "rnd does not work with clone"),
        ("cartpole --with gail --set demonstrations=0", "gail needs at least one demonstration"),
        ("cartpole --set attention_heads=2", "attention_heads needs a list"),
        ("cartpole --with curiousity", "Did you mean 'curiosity'"),
    ],
)
def test_a_combination_that_cannot_work_is_refused_by_name(outlearn, arguments, cause):
    assert outlearn("train", *arguments.split()).refused(cause)


def test_aids_keep_their_meaning_through_a_printed_config(load):
    config = load_config(find_stage("sorter/5"), aids=["memory", "curiosity", "rnd", "gail"])
    assert config.behavior.memory and len(config.behavior.reward_signals.learned) == 3
    assert load(config.to_yaml()).flat_settings() == config.flat_settings()
