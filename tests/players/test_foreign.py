import re

import gymnasium
import numpy as np
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlearn.errors import UserError
from outlearn.levels import find_stage, level_names
from outlearn.players import onnx_file
from outlearn.players.foreign import graph, ml_agents
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from tests.foreign_models import (
    CLASSIC_GAINS,
    TUTORIAL_GAINS,
    left_right_scores,
    linear,
    never_returning,
    save,
)

SCORES = left_right_scores(CLASSIC_GAINS)
MATMUL = "s = MatMul (x, w)"

# The same controller, as different tools would export it.
EXPORTS = {
    "scores": f"(float[N, 4] x) => (float[N, 2] s) {{ {MATMUL} }}",
    "batch of one": f"(float[1, 4] x) => (float[1, 2] s) {{ {MATMUL} }}",
    "batch of four": f"(float[4, 4] x) => (float[4, 2] s) {{ {MATMUL} }}",
    "no batch axis": f"(float[4] x) => (int64 a) {{ {MATMUL} a = ArgMax <keepdims = 0> (s) }}",
    "a time axis": f"(float[N, 1, 4] x) => (float[N, 1, 2] s) {{ {MATMUL} }}",
    "no sizes": f"(float[N, M] x) => (float[N, K] s) {{ {MATMUL} }}",
    "doubles": "(double[N, 4] d) => (float[N, 2] s) { x = Cast <to = 1> (d) s = MatMul (x, w) }",
    "a batch baked in": """(float[N, 4] o) => (float[N, 2] s) {
        shape = Constant <value = int64[2] {1, 4}> () x = Reshape (o, shape) s = MatMul (x, w) }""",
    "value first": f"""(float[N, 4] x) => (float[N, 1] t7, int64[N] t9) {{ {MATMUL}
        t7 = ReduceMax <axes = [1]> (s) t9 = ArgMax <axis = 1, keepdims = 0> (s) }}""",
    "a float action": f"""(float[N, 4] x) => (float[N, 1] a) {{ {MATMUL}
        i = ArgMax <axis = 1> (s) a = Cast <to = 1> (i) }}""",
    "a decoy of the same size": f"""(float[N, 4] x) => (float[N, 2] state_out, float[N, 2] s) {{ {MATMUL}
        state_out = Neg (s) }}""",
    "a constant of the same size": """(float[1, 4] x) => (float[2] t1, float[1, 2] t2) {
        t1 = Constant <value = float[2] {0, 1}> () t2 = MatMul (x, w) }""",
    "one sigmoid": f"""(float[N, 4] x) => (float[N] p) {{ {MATMUL}
        one = Constant <value = int64 {{1}}> () right = Gather <axis = 1> (s, one) p = Sigmoid (right) }}""",
}


def load(path, stage="cartpole/classic"):
    return load_player(str(path), find_stage(stage))


def started(stage, arenas):
    world = stage.world(arenas)
    world.reset(range(arenas))
    return world


@pytest.mark.parametrize("export", EXPORTS)
def test_every_way_to_export_one_controller_gives_its_actions(export, tmp_path):
    player = load(save(tmp_path / "m.onnx", EXPORTS[export], w=SCORES))
    for arenas in (1, 2, 30):
        world = started(player.stage, arenas)
        assert player.act(world).tolist() == (world.observe(world.state) @ CLASSIC_GAINS > 0).tolist()
    assert "CartPole-v1" in player.description and "samples" not in player.description


def test_a_model_that_solves_gymnasiums_cartpole_solves_classic(tmp_path):
    path = linear(tmp_path / "m.onnx", SCORES, external=True)
    session, env = onnxruntime.InferenceSession(path), gymnasium.make("CartPole-v1")
    observation, _ = env.reset(seed=0)
    for _ in range(500):
        observation, _, fell, _, _ = env.step(session.run(None, {"x": observation[None]})[0].argmax())
        assert not fell
    assert evaluate(load(path), range(10)).mean_reward == 500


def test_missing_weights_are_named(tmp_path):
    path = linear(tmp_path / "m.onnx", SCORES, external=True)
    (tmp_path / "m.onnx.data").unlink()
    with pytest.raises(UserError, match=r"\.onnx\.data"):
        load(path)


@pytest.mark.parametrize("name", ["first.onnx.data", "poids é.bin", "w" * 130])
def test_a_renamed_model_names_the_data_file_that_it_wants(name, tmp_path):
    path = save(tmp_path / "m.onnx", EXPORTS["scores"], external=True, data_name=name, w=SCORES)
    (tmp_path / name).rename(tmp_path / "m.onnx.data")
    with pytest.raises(UserError, match=f"'{name}', which is missing"):
        load(path)
    (tmp_path / name).write_bytes(b"short")
    with pytest.raises(UserError, match=f"cannot read its weights from '{name}'"):
        load(path)


def test_the_size_limit_counts_the_data_file_that_is_named_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(onnx_file, "MAX_MODEL_BYTES", 1000)
    path = save(tmp_path / "m.onnx", EXPORTS["scores"], external=True, data_name="weights.bin", w=SCORES)
    (tmp_path / "m.onnx.data").write_bytes(bytes(2000))
    assert load(path).name == "m"
    (tmp_path / "weights.bin").write_bytes(bytes(990))
    with pytest.raises(UserError, match=r"weights\.bin' is over the limit"):
        load(path)


@pytest.mark.parametrize("kind", ["opset", "ir_version"])
def test_too_new_a_model_is_told_its_version_and_the_highest_that_runs(kind, tmp_path):
    def load_version(version):
        return load(save(tmp_path / "m.onnx", EXPORTS["scores"], w=SCORES, **{kind: version}))

    with pytest.raises(UserError, match=r" 99\b.* the highest that runs here is") as refusal:
        load_version(99)
    highest = int(re.search(rf"with {kind} (\d+) or lower", str(refusal.value))[1])
    assert load_version(highest).name == "m"
    with pytest.raises(UserError, match=f"is {highest}"):
        load_version(highest + 1)


def test_a_recording_is_not_taken_for_a_broken_model(tmp_path):
    np.savez(tmp_path / "friend.npz", actions=[0])
    with pytest.raises(UserError, match=r"is a recording.*play STAGE --vs.*replay"):
        load(tmp_path / "friend.npz")


@pytest.mark.parametrize(
    "ending",
    [
        f"(int64[N, 1] a) {{ {MATMUL} a = Multinomial <dtype = 7> (s) }}",
        f"(float[N, 2] a) {{ {MATMUL} noise = RandomNormalLike (s) a = Add (s, noise) }}",
    ],
)
def test_a_model_that_samples_is_said_to(ending, tmp_path):
    player = load(save(tmp_path / "m.onnx", f"(float[N, 4] x) => {ending}", w=SCORES))
    assert "it samples its actions" in player.description


def test_the_tutorial_warns_that_its_size_is_also_cartpole_v1s(tmp_path):
    player = load(linear(tmp_path / "m.onnx", SCORES), "cartpole/tutorial")
    assert "belongs on cartpole/classic" in player.description


def test_scores_are_read_branch_by_branch(tmp_path):
    stage = find_stage("sorter")
    weights = np.random.default_rng(0).normal(size=(len(stage.spec.observations), 9)).astype(np.float32)
    heads = f"""(float[N, {len(weights)}] x) => (float[N, 3] a, float[N, 3] b, float[N, 3] c) {{
        {MATMUL} a, b, c = Split <axis = 1> (s) }}"""
    world = started(stage, 20)
    expected = (world.observe(world.state) @ weights).reshape(20, 3, 3).argmax(2)
    for path in (linear(tmp_path / "flat.onnx", weights), save(tmp_path / "heads.onnx", heads, w=weights)):
        assert (load(path, "sorter").act(world) == expected).all()


@pytest.mark.parametrize(("sensing", "outputs"), [(None, 2), ("blind", 2), (None, 4)])
def test_continuous_actions_are_clipped_and_the_size_tells_the_sensing(sensing, outputs, tmp_path):
    stage = find_stage("labyrinth/01", sensing=sensing)
    weights = np.random.default_rng(0).normal(0, 50, (len(stage.spec.observations), outputs)).astype("f4")
    player = load(linear(tmp_path / "m.onnx", weights), "labyrinth/01")
    world = started(player.stage, 3)
    raw = world.observe(world.state) @ weights[:, :2]
    assert np.abs(raw).max() > 1
    assert player.act(world) == pytest.approx(raw.clip(-1, 1), abs=1e-4)
    assert ("blind" in player.description) == (sensing == "blind")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("level", level_names())
def test_stable_baselines3s_documented_export_acts_as_its_trainer_does(level, tmp_path):
    import torch
    from stable_baselines3.common.policies import ActorCriticPolicy

    class Exportable(torch.nn.Module):
        def __init__(self, policy):
            super().__init__()
            self.policy = policy

        def forward(self, observations):
            return self.policy(observations, deterministic=True)  # actions, values and log probabilities

    stage = find_stage(level)
    torch.manual_seed(0)
    policy = ActorCriticPolicy(stage.spec.observation_space, stage.spec.action_space, lambda _: 0.0)
    example = torch.zeros(1, len(stage.spec.observations))
    torch.onnx.export(Exportable(policy), (example,), tmp_path / "m.onnx", dynamo=False)
    world = started(stage, 5)
    expected, _ = policy.predict(world.observe(world.state), deterministic=True)
    assert load(tmp_path / "m.onnx", level).act(world) == pytest.approx(expected, abs=1e-5)


MISFITS = {
    "has no input": "() => (int64 a) { a = Constant <value = int64 {1}> () }",
    "takes 2 inputs": "(float[N, 2] x, float[N, 2] h) => (float[N, 2] y) { y = Add (x, h) }",
    "takes 7777 numbers, but .* observes 4": "(float[N, 7777] x) => (float[N, 7777] y) { y = Neg (x) }",
    "That size fits sorter/3": "(float[N, 104] x) => (float[N, 104] y) { y = Neg (x) }",
    "needs 1 whole number or 2 scores": "(float[N, 4] x) => (float[N, 4] y) { y = Neg (x) }",
    "float inputs": "(int64[N, 4] x) => (int64[N, 4] y) { y = Neg (x) }",
    "fixed batch of 100000": f"(float[100000, 4] x) => (float[100000, 2] s) {{ {MATMUL} }}",
    "NaN": f"(float[N, 4] x) => (float[N, 2] y) {{ {MATMUL} y = Sqrt (s) }}",
    "Discrete": """(float[N, 4] x) => (int64[N, 1] y) {
        i = ArgMax <axis = 1> (x) two = Constant <value = int64 {2}> () y = Add (i, two) }""",
    "failed to run": """(float[N, M] x) => (float[K, 3] y) {
        shape = Constant <value = int64[2] {5, 3}> () y = Reshape (x, shape) }""",
}


@pytest.mark.parametrize("cause", MISFITS)
def test_a_misfit_is_refused_by_cause(cause, tmp_path, capfd):
    with pytest.raises(UserError, match=cause) as refusal:
        load(save(tmp_path / "m.onnx", MISFITS[cause], w=SCORES))
    assert "\n" not in str(refusal.value)
    assert capfd.readouterr().err == ""


def test_nan_that_appears_only_later_is_refused_then(tmp_path):
    text = """(float[N, 4] x) => (float[N, 2] s) {
        size = Abs (x) room = Sub (limit, size) root = Sqrt (room) s = MatMul (root, w) }"""
    player = load(save(tmp_path / "m.onnx", text, w=np.zeros((4, 2), "f4"), limit=[9, 1.2, 9, 9]))
    with pytest.raises(UserError, match="NaN"):
        evaluate(player, range(3))


def test_a_model_that_never_returns_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "FIRST_ANSWER_SECONDS", 0.1)
    with pytest.raises(UserError, match="no answer"):
        load(never_returning(tmp_path / "m.onnx"))


@given(
    st.lists(st.sampled_from(["N", "1", "2", "4", "7"]), max_size=3),
    st.sampled_from(
        ["Neg", "ArgMax", "ReduceMean", "Log", "IsNaN", "Shape", "Transpose", "NonZero", "Flatten"]
    ),
    st.sampled_from(["cartpole/classic", "labyrinth/01", "sorter"]),
)
def test_any_shapes_give_legal_actions_or_a_refusal(tmp_path, shape, operator, stage):
    result = {"ArgMax": "int64", "Shape": "int64", "NonZero": "int64", "IsNaN": "bool"}.get(operator, "float")
    sizes = f"[{', '.join(shape)}]" if shape else ""
    path = save(tmp_path / "m.onnx", f"(float{sizes} x) => ({result}[] y) {{ y = {operator} (x) }}")
    try:
        player = load(path, stage)
        actions = player.act(started(player.stage, 3))
    except UserError as refusal:
        assert "\n" not in str(refusal)
    else:
        assert all(action in player.stage.spec.action_space for action in actions)


def ml_agents_tutorial(path, more_inputs="", observed=4, masks=2):
    text = f"""(float[N, {observed}] obs_0, float[N, {masks}] action_masks {more_inputs})
        => (float[1] version_number, int64[N, 1] discrete_actions,
            int64[N, 1] deterministic_discrete_actions) {{
        version_number = Constant <value = float[1] {{3}}> ()
        raw = MatMul (obs_0, w) s = Mul (raw, action_masks)
        discrete_actions = Multinomial <dtype = 7> (s)
        deterministic_discrete_actions = ArgMax <axis = 1> (s) }}"""
    return save(path, text, w=np.resize(left_right_scores(TUTORIAL_GAINS), (observed, masks)))


def test_an_ml_agents_tutorial_model_balances(tmp_path):
    player = load(ml_agents_tutorial(tmp_path / "m.onnx"), "cartpole/tutorial")
    assert "ML-Agents" in player.description and not player.physics
    assert evaluate(player, range(20)).success_rate == 1


@pytest.mark.parametrize(
    ("stage", "changes", "cause"),
    [
        ("cartpole/classic", {}, "Use it on cartpole/tutorial"),
        ("sorter", {}, "Use it on cartpole/tutorial"),
        ("cartpole/tutorial", {"more_inputs": ", float[N, 1, 8] recurrent_in"}, "memory"),
        ("cartpole/tutorial", {"observed": 8}, "unknown scene"),
        ("cartpole/tutorial", {"masks": 3}, r"branches of size \[2\]"),
    ],
)
def test_ml_agents_misfits_are_refused(stage, changes, cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        load(ml_agents_tutorial(tmp_path / "m.onnx", **changes), stage)


def test_an_ml_agents_sorter_model_is_fed_unitys_observations(tmp_path):
    """This one turns to face the smallest tile left and drives at it, from Unity's readings alone."""
    text = """(float[N, 20, 23] obs_0, float[N, 10] obs_1, float[N, 8] obs_2, float[N, 9] action_masks)
        => (float[N, 9] discrete_actions) {
        keys = MatMul (obs_0, urgency) focus = Softmax <axis = 1> (keys) picked = Mul (obs_0, focus)
        tile = Einsum <equation = "ntf->nf"> (picked)
        aim = Einsum <equation = "nf,np,fpa->na"> (tile, obs_2, steering)
        damping = MatMul (obs_1, drift) steered = Add (aim, damping)
        discrete_actions = Add (steered, bias) }"""
    urgency = np.zeros((23, 1), "f4")
    urgency[1:20, 0], urgency[22] = 100 * np.arange(20, 1, -1), -10_000
    steering, drift = np.zeros((23, 8, 9), "f4"), np.zeros((10, 9), "f4")
    for choice, sign in ((7, -1), (8, 1)):  # x cos h − z sin h is how far the tile lies to the right
        steering[20, 7, choice], steering[21, 6, choice] = sign, -sign
    steering[20, 6, 1] = steering[21, 7, 1] = 1  # forward, once the tile is ahead
    drift[7, 5], drift[7, 4] = 1, -1  # strafe against a sideways drift
    bias = [0.02, 0, -9, 8, 0, 0, 0, 0, 0]
    path = save(tmp_path / "m.onnx", text, urgency=urgency, steering=steering, drift=drift, bias=bias)
    player = load(path, "sorter/3")
    world = started(player.stage, 40)
    without_tile_20 = np.flatnonzero(world.state["numbers"].max(axis=1) < 20)  # It has no mark to go by.
    assert player.physics == {"friction": 0.6} and "friction=0.6" in player.description
    assert evaluate(player, without_tile_20.tolist()).success_rate > 0.7


def test_the_sorters_previous_pose_is_zero_at_first_and_then_the_last_one():
    sense, world = ml_agents.SorterSensors(), started(find_stage("sorter"), 1)
    for _ in range(2):
        world.reset([0])
        assert sense(world)[2].tolist() == [[0, 0, 0, 0, 0, 0, 0, 1]]
        world.step(np.array([[1, 0, 2]]))  # forward, turning right
        poses = sense(world)[2][0]
        assert poses[:4].tolist() == [0, 0, 0, 1]
        assert poses[6] == pytest.approx(np.sin(np.radians(20)))
