"""The pupil's medals: an agent meets the three tiers on hidden seeds, with the stage's own physics."""

from dataclasses import dataclass

from outlearn.campaign.compare import duel
from outlearn.campaign.medals import MEDAL_FOR, MEDALS, medals_offered
from outlearn.errors import UserError
from outlearn.files import read_bytes
from outlearn.levels import Stage, with_sensing
from outlearn.players import opponents, shipped_fingerprints, shipped_tiers, yardsticks
from outlearn.players.onnx_file import MAX_MODEL_BYTES
from outlearn.players.pupil import PupilRecord, keep_if_better, pupil_record
from outlearn.runs.models import model_path
from outlearn.runs.starting import load_parent
from outlearn.scoring.evaluation import Evaluation
from outlearn.scoring.tester import Tester
from outlearn.sim.seeds import EXAM_SEEDS

ROUNDS = 40
NEEDED = ROUNDS // 2 + 1  # finishes for bronze, and wins over a tier for its medal

_TIER_ROUNDS: dict[tuple[str, str, int, str], Evaluation] = {}


@dataclass(frozen=True)
class ExamResult:
    record: PupilRecord
    is_kept: bool  # it is the pupil's best agent for the stage
    medals_before: int

    @property
    def medal(self) -> str | None:
        return medal_name(self.record.medals)

    @property
    def is_new_medal(self) -> bool:
        return self.record.medals > self.medals_before


def enter_agent(stage: Stage, model: str, tester: Tester) -> ExamResult:
    """Examine an agent, which the pupil keeps if it is the best so far. It may be refused."""
    stage = with_sensing(stage, None)
    content = read_bytes(model_path(model, stage), MAX_MODEL_BYTES)
    steps = _own_steps(stage, model)
    played, medals, wins = (_climb_ladder if stage.spec.is_duel else _race_tiers)(stage, content, tester)
    record = PupilRecord(
        rules_version=stage.spec.rules_version,
        medals=medals,
        ranks=[outcome.rank(stage.spec.score) for outcome in played.outcomes],
        mean_score=played.mean_score,
        wins=wins,
        steps=steps,
    )
    before = pupil_medals(stage)
    return ExamResult(record, keep_if_better(stage, content, record), before)


def _race_tiers(stage: Stage, model: bytes, tester: Tester) -> tuple[Evaluation, int, dict[str, int]]:
    played = _play(tester, model)
    medals, wins = int(len(played.successes) >= NEEDED), {}
    for tier in shipped_tiers(stage) if medals else []:
        pairs = zip(played.outcomes, _tier_rounds(stage, tier, tester).outcomes, strict=True)
        wins[tier] = sum(mine.success and duel(stage.spec.score, mine, theirs) > 0 for mine, theirs in pairs)
        if wins[tier] < NEEDED:
            break
        medals = MEDALS.index(MEDAL_FOR[tier]) + 1
    return played, medals, wins


def _climb_ladder(stage: Stage, model: bytes, tester: Tester) -> tuple[Evaluation, int, dict[str, int]]:
    """The matches are those against the last tier that it met, by which agents with equal medals compare."""
    medals, wins = 0, {}
    for tier in yardsticks(stage):
        played = _play(tester, model, tier)
        wins[tier] = len(played.successes)
        medals = max(medals, int(sum(outcome.progress > 0 for outcome in played.outcomes) >= NEEDED))
        if wins[tier] < NEEDED or tier not in MEDAL_FOR:
            break
        medals = MEDALS.index(MEDAL_FOR[tier]) + 1
    return played, medals, wins


def next_opponent(stage: Stage) -> str:
    """The tier of a duel whose medal the pupil needs next."""
    tiers = yardsticks(stage)
    return tiers[min(max(pupil_medals(stage) - 1, 0), len(tiers) - 1)]


def medal_name(medals: int) -> str | None:
    return MEDALS[medals - 1] if medals else None


def pupil_medals(stage: Stage) -> int:
    record = pupil_record(stage)
    return record.medals if record else 0


def exam_words(stage: Stage, record: PupilRecord) -> str:
    beaten = " and ".join([f"the {tier} in {count}" for tier, count in record.wins.items()][-2:])
    if stage.spec.is_duel and beaten:
        return f"It beat {beaten} of {len(record.ranks)} hidden matches."
    words = f"It finished {record.finishes} of {len(record.ranks)} hidden rounds"
    if record.mean_score is not None:
        words += f", averaging {stage.spec.score.format(record.mean_score)}"
    return f"{words}. It beat {beaten} of them." if beaten else f"{words}."


def next_pupil_task(stage: Stage, medals: int) -> str:
    rounds = f"{NEEDED} of {ROUNDS} {'matches' if stage.spec.is_duel else 'rounds'}"
    tasks = [
        f"{'Score in' if stage.spec.is_duel else 'Finish'} {rounds} for bronze",
        *(f"Beat the {tier} in {rounds} for {medal}" for tier, medal in MEDAL_FOR.items()),
    ]
    return tasks[medals] if medals < len(medals_offered(stage)) else "It has every medal here"


def _own_steps(stage: Stage, model: str) -> int:
    """All of its practice, once it is clear that none of its skill is a shipped model's."""
    player = load_parent(model, stage)
    lineage, shipped = player.card.lineage, opponents(stage)
    copied = [teacher for teacher in lineage.all_demonstrations if teacher in shipped]
    if tier := shipped_fingerprints(stage).get(player.fingerprint()):
        cause = f"is the shipped {tier}"
    elif lineage.shipped_ancestor:
        cause = f"started from the shipped {lineage.shipped_ancestor}"
    elif copied:
        cause = f"copied rounds of the shipped {copied[0]}"
    elif not lineage.complete:
        cause = "does not record what it started from"
    else:
        return player.card.steps + lineage.inherited_steps
    raise UserError(f"{player.name} {cause}, so it earns no pupil medal. Train one from scratch.")


def _play(tester: Tester, model: bytes, *opponent: str) -> Evaluation:
    return tester.play(model, EXAM_SEEDS[:ROUNDS], {}, impatient=True, opponents=opponent)[0]


def _tier_rounds(stage: Stage, tier: str, tester: Tester) -> Evaluation:
    """They never change, so a second exam need not wait for them."""
    key = stage.id, stage.fingerprint, stage.spec.rules_version, tier
    if key not in _TIER_ROUNDS:
        _TIER_ROUNDS[key] = _play(tester, opponents(stage)[tier].read_bytes())
    return _TIER_ROUNDS[key]
