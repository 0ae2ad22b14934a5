"""Medals, the next challenge and the daily one."""

import secrets
import zlib
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import count

from outlearn.campaign.scores import Record
from outlearn.errors import UserError
from outlearn.levels import SHIPPED_LEVELS, Stage, all_stages, find_level
from outlearn.players import TIERS, opponents
from outlearn.runs.models import strongest
from outlearn.sim.seeds import PLAY_SEEDS

MEDALS = ("bronze", "silver", "gold", "platinum")  # for finishing, then for beating each tier
MEDAL_FOR = dict(zip(TIERS, MEDALS[1:], strict=True))
TIER_FOR = {medal: tier for tier, medal in MEDAL_FOR.items()}
CAMPAIGN_SEED = 1  # the same for everyone, so that times compare
DRAWN_SEEDS = 1_000_000  # short enough to read out


@dataclass(frozen=True)
class Medal:
    name: str
    slowed: bool = False

    @property
    def worth(self) -> int:
        return MEDALS.index(self.name) + 1


def medal_for(success: bool, beaten: Iterable[str]) -> str | None:
    return _best_medal(beaten) if success else None


def _best_medal(beaten: Iterable[str]) -> str:
    won = [MEDAL_FOR[tier] for tier in beaten if tier in MEDAL_FOR]
    return max([MEDALS[0], *won], key=MEDALS.index)


def medal_held(record: Record) -> Medal | None:
    """The best medal, marked as slowed unless it was also won at full speed."""
    if record.best is None:
        return None
    tallies = record.against.items()
    name = _best_medal(tier for tier, tally in tallies if tally.beaten)
    at_full_speed = _best_medal(tier for tier, tally in tallies if tally.beaten_at_full_speed)
    return Medal(name, slowed=bool(record.best.slowed) or name != at_full_speed)


def worth(record: Record) -> int:
    medal = medal_held(record)
    return medal.worth if medal else 0


def medals_offered(stage: Stage) -> tuple[str, ...]:
    """A stage with no trained opponents has only bronze."""
    return MEDALS[: Medal(_best_medal(opponents(stage))).worth]


def medal_count(stages: Sequence[Stage], records: Mapping[str, Record]) -> tuple[int, int]:
    """How many medals these stages have given, and how many they offer."""
    won = sum(worth(records[stage.id]) for stage in stages)
    return won, sum(len(medals_offered(stage)) for stage in stages)


def next_tier(stage: Stage, record: Record) -> str:
    """The weakest opponent that still has a medal to give."""
    shipped = opponents(stage)
    unbeaten = TIERS[max(worth(record) - 1, 0) :]
    return next((tier for tier in unbeaten if tier in shipped), strongest(stage))


def next_rung(stage: Stage, record: Record) -> str:
    """Of a duel's ladder: the weakest that is unbeaten, and above every tier that is beaten."""
    beaten = {name for name, tally in record.against.items() if tally.beaten}
    waiting = []
    for name in opponents(stage):
        if name not in beaten:
            waiting.append(name)
        elif name in TIERS:
            waiting.clear()
    return next(iter(waiting), strongest(stage))


def next_medal_task(stage: Stage, record: Record) -> str:
    first = "Score a point" if stage.spec.is_duel else "Finish"
    tasks = [f"{first} for bronze", *(f"Beat the {tier} for {medal}" for tier, medal in MEDAL_FOR.items())]
    held = worth(record)
    return tasks[held] if held < len(medals_offered(stage)) else "Beat your own best"


def next_challenge(records: Mapping[str, Record], after: Stage | None = None) -> Stage:
    """The easiest stage with the poorest medal, taking the levels in turn."""

    def order(stage: Stage) -> tuple[bool, int, int]:
        place = find_level(stage.level).stage_names.index(stage.name)
        just_played = after is not None and stage.id == after.id
        held = worth(records.get(stage.id, Record()))
        if held and held >= len(medals_offered(stage)):
            held = len(MEDALS)
        return just_played, held, place

    return min(all_stages(), key=order)


def daily_challenge(day: date | None = None) -> tuple[Stage, int]:
    """The race and seed that everyone gets on a UTC date, whatever levels they have added."""
    day = day or datetime.now(UTC).date()
    races = (
        [stage for stage in map(level.stage, level.stage_names) if not stage.spec.is_duel]
        for level in map(find_level, SHIPPED_LEVELS)
    )
    by_level = [stages for stages in races if stages]
    stages = by_level[day.toordinal() % len(by_level)]
    return stages[zlib.crc32(day.isoformat().encode()) % len(stages)], _daily_seed(day)


def daily_date(stage: Stage, seed: int) -> date | None:
    """Today's, if this is its challenge."""
    today = datetime.now(UTC).date()
    is_todays = seed == _daily_seed(today) and stage.id == daily_challenge(today)[0].id
    return today if is_todays else None


def _daily_seed(day: date) -> int:
    return int(f"{day:%Y%m%d}")


def daily_streak(finished: Container[str], today: date | None = None) -> int:
    """Days in a row whose challenge was finished. A streak lives until the day after its last."""
    today = today or datetime.now(UTC).date()
    last = today if today.isoformat() in finished else today - timedelta(1)
    return next(days for days in count() if (last - timedelta(days)).isoformat() not in finished)


def fresh_seed() -> int:
    return secrets.randbelow(DRAWN_SEEDS)


def parse_seed(text: str) -> int:
    if not (text.isdecimal() and int(text) in PLAY_SEEDS):
        raise UserError(f"A seed is a whole number from 0 to {PLAY_SEEDS[-1]}, not {text!r}.")
    return int(text)
