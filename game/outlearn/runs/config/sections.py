"""The settings of one behaviour, with ML-Agents' names and defaults, and the `outlearn:` block."""

from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator, model_validator

from outlearn.errors import UserError
from outlearn.players.card import MAX_LAYERS, MAX_UNITS, Activation, AttentionSigns
from outlearn.runs.config.fields import Amount, Count, Label, Positive, Section, Share, Whole
from outlearn.sim.seeds import PLAY_SEEDS

FORMAT_VERSION = 2
MAX_ARENAS = 4096
MAX_POOL, MAX_OPPONENTS = 1000, 8
MAX_BUFFER_SIZE = 2_048_000

MethodName = Literal["ppo", "sac", "clone", "self-imitate"]
METHODS: tuple[str, ...] = get_args(MethodName)
Schedule = Literal["linear", "constant"]
BufferSize = Annotated[Count, Field(ge=2, le=MAX_BUFFER_SIZE)]
Units = Annotated[Count, Field(le=MAX_UNITS)]
Opponents = Annotated[list[str], Field(max_length=MAX_OPPONENTS)]
Rate = Annotated[float, Field(gt=0, le=1)]


class Hyperparameters(Section):
    batch_size: BufferSize = 1024
    buffer_size: BufferSize = 10240
    learning_rate: Rate = 3e-4
    learning_rate_schedule: Schedule = "linear"


class PpoSettings(Hyperparameters):
    ONLY_FALSE = ("shared_critic",)
    beta: Amount = 5e-3
    epsilon: Rate = 0.2
    lambd: Share = 0.95
    num_epoch: Annotated[Count, Field(le=1000)] = 3
    beta_schedule: Schedule = "linear"
    epsilon_schedule: Schedule = "linear"

    @model_validator(mode="before")
    @classmethod
    def _inherit_schedules(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        inherited = given.get("learning_rate_schedule", "linear")
        if str(inherited).lower() not in get_args(Schedule):  # one mistake, to be reported once
            return given
        return {"beta_schedule": inherited, "epsilon_schedule": inherited} | given


class SacSettings(Hyperparameters):
    IGNORED = ("save_replay_buffer", "reward_signal_steps_per_update")
    batch_size: BufferSize = 128
    buffer_size: BufferSize = 50000
    learning_rate_schedule: Schedule = "constant"
    buffer_init_steps: Whole = 0
    tau: Rate = 0.005
    steps_per_update: Annotated[float, Field(ge=0.01, le=1e6)] = 1.0
    init_entcoef: Positive = 1.0


class NetworkSettings(Section):
    IGNORED = ("vis_encode_type", "goal_conditioning_type")
    ONLY_FALSE = ("deterministic",)
    REFUSED: ClassVar = {"memory": "Remove it: every stage can be played without a recurrent network"}
    normalize: bool = False
    hidden_units: Units = 128
    num_layers: Annotated[Count, Field(le=MAX_LAYERS)] = 2


class Extrinsic(Section):
    IGNORED = ("network_settings",)  # only learned rewards have a network
    gamma: Share = 0.99
    strength: Positive = 1.0


class RewardSignals(Section):
    REFUSED: ClassVar = {
        "gail": "Remove it, and learn from recordings with --demos",
        "curiosity": "Remove it, and shape the reward in environment_parameters",
        "rnd": "Remove it, and shape the reward in environment_parameters",
    }
    extrinsic: Extrinsic = Extrinsic()


class BehavioralCloning(Section):
    demo_path: str | None = None
    strength: Amount = 1.0
    steps: Whole = 0
    samples_per_update: Whole = 0  # 0: all of them
    num_epoch: Count | None = None  # None: as in the hyperparameters
    batch_size: BufferSize | None = None


class SelfPlay(Section):
    save_steps: Count = 20_000
    team_change: Count | None = None  # None: five times save_steps
    swap_steps: Count = 2000
    window: Annotated[Count, Field(le=MAX_POOL)] = 10
    play_against_latest_model_ratio: Share = 0.5
    initial_elo: Annotated[float, Field(ge=-1e5, le=1e5)] = 1200.0


class Behavior(Section):
    IGNORED = ("threaded", "even_checkpoints", "framework")
    trainer_type: Literal["ppo", "sac"] = "ppo"
    hyperparameters: SerializeAsAny[Hyperparameters] = Field(default={}, validate_default=True)
    network_settings: NetworkSettings = NetworkSettings()
    reward_signals: RewardSignals = RewardSignals()
    max_steps: Count = 500_000
    time_horizon: Annotated[Count, Field(le=MAX_BUFFER_SIZE)] = 64
    summary_freq: Count = 50_000
    checkpoint_interval: Count = 500_000
    keep_checkpoints: Count = 5
    init_path: str | None = None  # a run id, an opponent's name or an .onnx file
    behavioral_cloning: BehavioralCloning | None = None
    self_play: SelfPlay | None = None

    @field_validator("hyperparameters", mode="before")
    @classmethod
    def _by_trainer_type(cls, given: Any, info: ValidationInfo) -> Hyperparameters:
        return (SacSettings if info.data.get("trainer_type") == "sac" else PpoSettings).model_validate(given)

    @field_validator("init_path")
    @classmethod
    def _refuse_unity_checkpoints(cls, path: str | None) -> str | None:
        if path and path.lower().endswith(".pt"):
            raise UserError(
                "An ML-Agents checkpoint cannot be loaded. Name an Outlearn run, opponent or model"
            )
        return path

    @property
    def ppo(self) -> PpoSettings:
        assert isinstance(self.hyperparameters, PpoSettings)
        return self.hyperparameters

    @property
    def sac(self) -> SacSettings:
        assert isinstance(self.hyperparameters, SacSettings)
        return self.hyperparameters


class Goal(Section):
    """Training stops when every figure given holds. With none, it goes on to its limits."""

    success_rate: Share | None = None
    mean_reward: float | None = None
    mean_score: float | None = None  # at least this, or at most where a lower score is better
    episodes: Annotated[Count, Field(le=10_000)] = 200  # fixed seeds, which also choose the best model
    round_seconds: Annotated[float, Field(ge=0.1, le=1e6)] | None = None  # a shorter time limit for tests

    @property
    def is_set(self) -> bool:
        return (self.success_rate, self.mean_reward, self.mean_score) != (None, None, None)


class Cloning(Section):
    successful_only: bool = True
    player: Label | None = None  # only this player's demonstrations
    most_episodes: Whole | None = None  # only the newest so many; with 0, PPO learns without any
    held_out: Annotated[float, Field(ge=0, le=0.9)] = 0.15  # the share of demonstrations kept for checking
    doubt: Annotated[float, Field(ge=0, lt=1)] = 0.0  # how much of a beginner's randomness a copy keeps
    updates_before_ppo: Annotated[Count, Field(le=1_000_000)] = 3000


class SelfImitation(Section):
    episodes: Annotated[Count, Field(le=MAX_ARENAS)] = 1000  # in a generation
    keep: Rate = 0.1  # the share of them that is imitated
    updates: Annotated[Count, Field(le=10_000)] = 200  # in a generation


class OutlearnSettings(Section):
    version: Count = FORMAT_VERSION
    description: Label = ""  # one line for the Train screen
    stages: list[Label] = Field(default_factory=list)  # where that screen offers it, such as labyrinth/*
    method: MethodName = "ppo"
    seed: Annotated[Whole, Field(lt=len(PLAY_SEEDS))] = 0
    max_seconds: Positive | None = None
    layers: Annotated[list[Units], Field(max_length=MAX_LAYERS)] = Field(default_factory=list)
    activation: Activation = "silu"
    attention_signs: AttentionSigns = "all"
    initial_query: Annotated[float, Field(ge=0, le=10)] = 0.0  # each weight of the attention, before training
    sensing: Label | None = None
    arenas: Annotated[Count, Field(le=MAX_ARENAS)] | None = None
    clip_value_loss: bool = True
    scaled_value: bool = False  # for PPO with rewards of any size
    # For continuous actions, with ML-Agents' defaults. The actor's output is divided by `action_range`.
    action_range: Annotated[float, Field(ge=0.01, le=100)] = 3.0
    initial_std: Positive | None = None  # None: 1 before that division
    entropy_over_axes: Literal["mean", "sum"] = "mean"
    demos: bool = False
    cloning: Cloning = Cloning()
    self_imitation: SelfImitation = SelfImitation()
    goal: Goal = Goal()
    keep: Literal["best", "last"] = "best"  # which tested model becomes the run's
    evaluation_interval: Count | None = None  # in steps
    # In a duel. Each is named as for --vs.
    opponents: Opponents = Field(default_factory=list)  # fixed ones to practise against
    opponent_share: Share = 1.0  # of practice; the rest is self-play
    test_opponents: Opponents = Field(default_factory=list)
