"""`outlearn evaluate`, and the way that scores are printed."""

from typing import TYPE_CHECKING, Annotated

import typer

from outlearn.cli import options
from outlearn.cli.options import chosen_stage, playing_parameters, seed_option
from outlearn.cli.output import print_json, say, with_progress
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.scoring.evaluation import Evaluation
    from outlearn.sim import Score

USUAL_EPISODES, MAX_EPISODES = 100, 1_000_000

app = typer.Typer()

EpisodesOption = Annotated[
    int, typer.Option("--episodes", metavar="N", min=1, max=MAX_EPISODES, help="How many rounds to play.")
]
FirstSeedOption = Annotated[int, seed_option("The first round's seed. The others count up from it.")]


@app.command()
def evaluate(
    stage_id: options.StageId,
    model: options.Model = "champion",
    opponent: options.Opponent = None,
    episodes: EpisodesOption = USUAL_EPISODES,
    seed: FirstSeedOption = 0,
    board: options.Board = None,
    assignments: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Score a model over many rounds, without a window."""
    from outlearn.players.policy import PolicyPlayer
    from outlearn.runs.models import against, load_player
    from outlearn.scoring import evaluation

    stage, seeds = chosen_stage(stage_id, board), chosen_seeds(seed, episodes)
    if stage.spec.is_duel and opponent is None:
        raise UserError(f"{stage.id} is a duel, and needs a second player. Name one, as in --vs rival.")
    stage = stage if opponent is None else against(stage, opponent)
    player = load_player(model, stage)
    other = stage.seating.opponent if stage.spec.is_duel else None
    parameters = playing_parameters(stage, [player, other] if other else [player], assignments)
    size = evaluation.BATCH_ARENAS
    batches = [seeds[first : first + size] for first in range(0, episodes, size)]
    played = (
        evaluation.evaluate(player, batch, parameters) for batch in with_progress(batches, len(batches))
    )
    result = sum(played, evaluation.Evaluation((), ()))
    if as_json:
        names = {"stage": stage.id, "model": player.name, "description": player.description}
        card = (
            player.card.model_dump(exclude={"contract", "settings"})
            if isinstance(player, PolicyPlayer)
            else None
        )
        figures = result.summary() | (
            {"opponent": other.name, "draw_rate": result.draw_rate} if other else {}
        )
        print_json({**names, "seed": seed, "parameters": parameters, **figures, "card": card})
        return
    score = stage.spec.score
    say(f"{player.name} on {stage.id}: {player.description}")
    if other:
        say(f"  against      {other.name}: {other.description}; they change seats after each match")
    say(f"  rounds       {episodes}, on seeds {seeds[0]} to {seeds[-1]}")
    for name, value in parameters.items():
        say(f"  with         {name} = {value:g}")
    say(f"  success      {success_text(result)}")
    if other:
        say(f"  drawn        {result.draw_rate:.1%}")
    if result.successes:
        better = "higher" if score.higher_is_better else "lower"
        say(f"  mean score   {score_text(result, score)} over the successes; {better} is better")
    say(f"  mean reward  {result.mean_reward:.2f}")
    sentences = {ending.name: ending.sentence for ending in stage.spec.endings}
    for cause, count in result.failures.items():
        say(f"  failed       {count} × {cause}: {sentences[cause]}")
    say("Ranges in brackets are 95% confidence intervals.")


def chosen_seeds(first: int, episodes: int) -> range:
    from outlearn.sim.seeds import PLAY_SEEDS

    if first + episodes - 1 not in PLAY_SEEDS:
        raise UserError(f"The last round's seed would pass {PLAY_SEEDS[-1]}. Use a smaller --seed.")
    return range(first, first + episodes)


def success_text(result: "Evaluation") -> str:
    low, high = result.success_interval
    return f"{result.success_rate:.1%} [{low:.1%}, {high:.1%}]"


def score_text(result: "Evaluation", score: "Score") -> str:
    if result.mean_score is None:
        return "-"
    interval = result.score_interval
    return score.format(result.mean_score) + (f" [{interval[0]:.2f}, {interval[1]:.2f}]" if interval else "")
