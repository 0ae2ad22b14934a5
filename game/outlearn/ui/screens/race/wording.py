"""What a race and its result are called."""

from outlearn.campaign.race import Ghost, Race, Verdict
from outlearn.players import TIERS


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
