"""A lesson: one short run, in which the pupil studies the person's rounds and then practises."""

from dataclasses import replace

from outlearn.coaching.pupil_exam import next_opponent
from outlearn.levels import Stage
from outlearn.players.names import PERSON, YOUR_PUPIL
from outlearn.players.pupil import PupilRecord, pupil_model, pupil_record
from outlearn.recordings.library import Summary, list_recordings
from outlearn.runs.config import TrainingConfig, load_config
from outlearn.runs.config.sections import OFF_POLICY
from outlearn.runs.starting import inheriting, load_parent

# A beginner practises until it can finish, which may take this many times the recipe's steps.
BEGINNER_GOAL, BEGINNER_LENGTH = 0.7, 8
REFRESHER_UPDATES = 50  # of copying, for a pupil that can finish already and must not forget how
FINISHER_RATE_SHARE = 0.5  # of the recipe's learning rate, which would shake up what it knows
LOST_ROUND_DOUBT = 0.85  # or a round with no key pressed would teach it never to press one
SLOWNESS = {"sac": 10, "dqn": 2}  # a step of each costs about as much as this many of PPO


def own_rounds(stage: Stage, player: str | None = PERSON) -> list[Summary]:
    """Newest first, of those on this very course with its own physics. With no `player`, anyone's."""
    summaries = (entry.summary for entry in list_recordings(stage.id, player).entries)
    return [each for each in summaries if each.fingerprint == stage.fingerprint and not each.physics_text]


def lesson_config(stage: Stage, seed: int) -> TrainingConfig:
    """It goes on from the pupil's agent, and copies the person only where they have something to teach."""
    record, rounds = pupil_record(stage) if pupil_model(stage) else None, own_rounds(stage)
    finishes = [summary for summary in rounds if summary.success]
    copies = bool(rounds) if record is None else _is_behind(stage, record, finishes)
    if record and (method := load_parent(YOUR_PUPIL, stage).card.method) in OFF_POLICY:  # which cannot copy
        return _off_policy(stage, method, seed)
    start = YOUR_PUPIL if record else None
    config = load_config(stage, _recipe(stage), over_default=True, seed=seed, init_path=start, demos=copies)
    if stage.spec.is_duel:
        config = config.with_outlearn(test_opponents=[next_opponent(stage)])
    config = _with_cloning(
        config,
        player=PERSON,
        successful_only=bool(finishes),
        held_out=0.0,
        doubt=0.0 if finishes else LOST_ROUND_DOUBT,
    )
    return inheriting(
        _for_finisher(config, record.medals) if record and record.medals else _for_beginner(config)
    )


def _recipe(stage: Stage) -> str:
    return f"{stage.policy if stage.spec.is_duel and not stage.is_simple else stage.level}-lesson"


def _for_beginner(config: TrainingConfig) -> TrainingConfig:
    goal = config.outlearn.goal.model_copy(update={"success_rate": BEGINNER_GOAL})
    return config.with_behavior(max_steps=BEGINNER_LENGTH * config.behavior.max_steps).with_outlearn(
        goal=goal
    )


def _for_finisher(config: TrainingConfig, medals: int) -> TrainingConfig:
    """It is past any curriculum. Each medal is harder to win than the last, so lessons grow longer."""
    parameters = {name: lessons[-1:] for name, lessons in config.environment_parameters.items()}
    config = _with_cloning(
        replace(config, environment_parameters=parameters), updates_before_ppo=REFRESHER_UPDATES
    )
    settings = config.behavior.hyperparameters
    settings = settings.model_copy(update={"learning_rate": FINISHER_RATE_SHARE * settings.learning_rate})
    config = config.with_behavior(max_steps=medals * config.behavior.max_steps, hyperparameters=settings)
    return config.with_outlearn(evaluation_interval=medals * config.evaluation_interval)


def _with_cloning(config: TrainingConfig, **changes: object) -> TrainingConfig:
    return config.with_outlearn(cloning=config.outlearn.cloning.model_copy(update=changes))


def _off_policy(stage: Stage, method: str, seed: int) -> TrainingConfig:
    steps = load_config(stage, _recipe(stage), over_default=True).behavior.max_steps // SLOWNESS[method]
    return inheriting(load_config(stage, method=method, seed=seed, init_path=YOUR_PUPIL, max_steps=steps))


def _is_behind(stage: Stage, record: PupilRecord, finishes: list[Summary]) -> bool:
    if not finishes or not record.medals or record.mean_score is None:
        return bool(finishes)
    sign = 1 if stage.spec.score.higher_is_better else -1
    return any(sign * summary.score > sign * record.mean_score for summary in finishes)
