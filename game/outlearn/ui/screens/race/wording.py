"""What a race and its result are called."""

from outlearn.campaign.match import Match
from outlearn.campaign.race import Ghost, Race, Verdict
from outlearn.players import TIERS
from outlearn.sim import Outcome
from outlearn.ui.words import name_words


def round_name(race: Race) -> str:
    if race.daily:
        return f"Daily challenge, {race.daily.day} {race.daily:%B}"
    return "Stump the champion" if race.is_stump else f"Seed {race.seed}"


def ghost_title(ghost: Ghost) -> str:
    """As it stands in a sentence."""
    return f"the {ghost.name}" if ghost.model in TIERS else ghost.name


def headline(race: Race, verdict: Verdict) -> str:
    rival = verdict.chief_rival
    result = verdict.results.get(rival) if rival else None
    if not verdict.outcome.success:
        return "Out, but furthest" if result == 1 else "Not this time"
    if race.is_stump and verdict.settled:
        return "You stumped the champion!" if verdict.has_stumped else "The champion found a way"
    if rival is None or result is None or race.is_stump:
        return "Finished"
    name = ghost_title(rival)
    return {1: f"You beat {name}", 0: f"A draw with {name}", -1: f"{name} wins"}[result]


def match_headline(match: Match, outcome: Outcome) -> str:
    if match.is_between_people:
        return f"Player {1 if outcome.success else 2} wins" if outcome.score else "A draw"
    name = name_words(match.opponent.name)
    name = f"the {name}" if match.model in match.stage.styles else name
    return (
        f"You beat {name}" if outcome.success else f"{name} wins" if outcome.score else f"A draw with {name}"
    )
