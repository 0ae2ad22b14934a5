"""The settings of one behaviour, with ML-Agents' names and defaults, and the `outlearn:` block."""

from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator, model_validator

from outlearn.errors import UserError
from outlearn.players.card import MAX_HEADS, MAX_LAYERS, MAX_UNITS, Activation, AttentionSigns, TrainerType
from outlearn.runs.config.fields import Amount, Count, Label, Positive, Section, Share, Whole
from outlearn.sim.seeds import PLAY_SEEDS

FORMAT_VERSION = 2
MAX_ARENAS = 4096
MAX_POOL, MAX_OPPONENTS = 1000, 8
MAX_BUFFER_SIZE = 2_048_000

MethodName = Literal["ppo", "sac", "dqn", "clone", "self-imitate"]
METHODS: tuple[str, ...] = get_args(MethodName)
OFF_POLICY = ("sac", "dqn")  # the methods that learn from a store of old play. Each is a trainer_type.
SIGNALS = ("curiosity", "rnd", "gail")  # the rewards that an agent works out for itself
AIDS = ("memory", *SIGNALS)  # each has a recipe of its name, to lay over any other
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


class ReplaySettings(Hyperparameters):
    IGNORED = ("save_replay_buffer", "reward_signal_steps_per_update")
    batch_size: BufferSize = 128
    buffer_size: BufferSize = 50000
    learning_rate_schedule: Schedule = "constant"
    buffer_init_steps: Whole = 0
    tau: Rate = 0.005
    steps_per_update: Annotated[float, Field(ge=0.01, le=1e6)] = 1.0


class SacSettings(ReplaySettings):
    init_entcoef: Positive = 1.0


class DqnSettings(ReplaySettings):
    """ML-Agents has no DQN, so its own keys have Stable-Baselines3's names and defaults."""

    tau: Rate = 1.0
    steps_per_update: Annotated[float, Field(ge=0.01, le=1e6)] = 4.0
    target_update_interval: Count = 10_000  # in steps
    n_steps: Annotated[Count, Field(le=64)] = 1  # of real rewards, before it trusts its own forecast
    exploration_initial_eps: Share = 1.0
    exploration_final_eps: Share = 0.05
    exploration_fraction: Rate = 0.1  # of max_steps, over which the one falls to the other


_SETTINGS: dict[object, type[Hyperparameters]] = {"sac": SacSettings, "dqn": DqnSettings}


class Memory(Section):
    sequence_length: Annotated[Count, Field(le=10_000)] = 64
    memory_size: Annotated[Whole, Field(le=MAX_UNITS, multiple_of=2)] = 128  # 0: no memory


class LayerSettings(Section):
    IGNORED: ClassVar[tuple[str, ...]] = (
        "vis_encode_type",
        "goal_conditioning_type",
        "memory",
        "deterministic",
    )
    normalize: bool = False
    hidden_units: Units = 128
    num_layers: Annotated[Count, Field(le=MAX_LAYERS)] = 2


class NetworkSettings(LayerSettings):
    IGNORED = ("vis_encode_type", "goal_conditioning_type")
    ONLY_FALSE = ("deterministic",)
    memory: Memory | None = None


class Extrinsic(Section):
    IGNORED = ("network_settings",)  # only learned rewards have a network
    gamma: Share = 0.99
    strength: Amount = 1.0


class Signal(Section):
    gamma: Share = 0.99
    strength: Amount = 1.0  # 0: off
    learning_rate: Rate = 3e-4
    network_settings: LayerSettings = LayerSettings()

    @model_validator(mode="before")
    @classmethod
    def _encoding_size_as_hidden_units(cls, given: Any) -> Any:
        """ML-Agents still takes this older key, where there are no network_settings."""
        if not (isinstance(given, dict) and "encoding_size" in given):
            return given
        rest = dict(given)
        return {"network_settings": {"hidden_units": rest.pop("encoding_size")}} | rest


class Rnd(Signal):
    learning_rate: Rate = 1e-4


class Gail(Signal):
    demo_path: str | None = None  # None: the library
    use_actions: bool = False
    use_vail: bool = False


class RewardSignals(Section):
    extrinsic: Extrinsic = Extrinsic()
    curiosity: Signal | None = None
    rnd: Rnd | None = None
    gail: Gail | None = None

    @property
    def learned(self) -> dict[str, Signal]:
        """Those in use, besides the level's own reward."""
        return {name: signal for name in SIGNALS if (signal := getattr(self, name)) and signal.strength}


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
    trainer_type: TrainerType = "ppo"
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
        return _SETTINGS.get(info.data.get("trainer_type"), PpoSettings).model_validate(given)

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

    @property
    def dqn(self) -> DqnSettings:
        assert isinstance(self.hyperparameters, DqnSettings)
        return self.hyperparameters

    @property
    def memory(self) -> Memory | None:
        memory = self.network_settings.memory
        return memory if memory and memory.memory_size else None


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
    attention_heads: Annotated[Whole, Field(le=MAX_HEADS)] | None = None  # None: as suits the stage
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
