"""Each story's behaviour must really emerge, within its budget, in at least 8 of 10 seeds."""

from dataclasses import replace
from statistics import mean

import pytest

from outlearn.lab import stories
from outlearn.lab.grid import End, Tile
from outlearn.lab.learners import Algorithm


def trained(story, seed, **settings):
    learner = replace(story, settings=replace(story.settings, **settings)).learner(seed)
    learner.run(story.budget)
    return learner


def share(episodes, end):
    return mean(episode.end is end for episode in episodes)


def late(learner):
    return list(learner.recent)[-100:]


def nearest_traps(grid):
    traps = {cell: moves for cell, moves in grid.distances.items() if grid.tiles[cell] is Tile.TRAP}
    return {cell for cell, moves in traps.items() if moves == min(traps.values())}


def finishes_without_hurrying(seed):
    learner = trained(stories.NO_HURRY, seed)
    slow = mean(episode.moves for episode in late(learner)) > 5 * learner.grid.shortest
    return share(late(learner), End.FINISHED) > 0.9 and slow and not any(map(any, learner.action_values))


def takes_the_shortest_way(seed):
    learner = trained(stories.SHORTEST_WAY, seed)
    walk = learner.greedy_walk()
    return walk.end is End.FINISHED and walk.moves == learner.grid.shortest


def jumps_into_the_nearest_trap(seed):
    learner = trained(stories.GIVING_UP, seed)
    nearest = nearest_traps(learner.grid)
    usually = mean(episode.last_cell in nearest for episode in late(learner)) > 0.9
    return usually and learner.greedy_walk().cell in nearest


def loiters_near_the_start(seed):
    learner = trained(stories.LOITERING, seed)
    near = sum(learner.visits[cell] for cell, moves in learner.grid.distances.items() if moves <= 3)
    return share(late(learner), End.OUT_OF_TIME) > 0.9 and near > 0.9 * sum(learner.visits)


def explores_finishes_then_shortens(seed):
    learner = trained(stories.CURIOSITY, seed)
    explored = mean(learner.visits[cell] > 0 for cell in learner.grid.distances) > 0.9
    finishes = [episode.moves for episode in learner.recent if episode.end is End.FINISHED]
    if not explored or share(late(learner), End.FINISHED) < 0.7:
        return False
    return mean(finishes[-10:]) < min(0.8 * mean(finishes[:10]), 1.3 * learner.grid.shortest)


def sarsa_keeps_back_from_the_cliff(seed):
    bold, careful = (
        trained(stories.CLIFF_EDGE, seed, method=m) for m in (Algorithm.Q_LEARNING, Algorithm.SARSA)
    )
    detour = careful.greedy_walk()
    paths_differ = (
        bold.greedy_walk().moves == bold.grid.shortest < detour.moves and detour.end is End.FINISHED
    )
    return paths_differ and share(late(careful), End.TRAPPED) < share(late(bold), End.TRAPPED)


def only_dyna_q_finds_its_way_in_time(seed):
    dyna, plain = (
        trained(stories.DAYDREAMS, seed, method=m) for m in (Algorithm.DYNA_Q, Algorithm.Q_LEARNING)
    )
    return dyna.greedy_walk().end is End.FINISHED and plain.greedy_walk().end is not End.FINISHED


@pytest.mark.parametrize(
    "behaviour",
    [
        finishes_without_hurrying,
        takes_the_shortest_way,
        jumps_into_the_nearest_trap,
        loiters_near_the_start,
        explores_finishes_then_shortens,
        sarsa_keeps_back_from_the_cliff,
        only_dyna_q_finds_its_way_in_time,
    ],
)
def test_behaviour_emerges_in_8_of_10_seeds(behaviour):
    assert sum(map(behaviour, range(10))) >= 8


def test_the_three_trap_stories_differ_only_in_rewards():
    three = (stories.GIVING_UP, stories.LOITERING, stories.CURIOSITY)
    assert len({(story.grid, story.settings, story.budget) for story in three}) == 1
    assert len({story.rewards for story in three}) == 3


@pytest.mark.parametrize(
    ("story", "end"),
    [(stories.GIVING_UP, End.TRAPPED), (stories.LOITERING, End.FINISHED), (stories.CURIOSITY, End.TRAPPED)],
)
def test_the_exact_answer_ends_as_the_story_says(story, end):
    exact = story.grid.solve(story.rewards, story.settings.discount).action_values.tolist()
    assert story.learner(0).greedy_walk(exact).end is end


@pytest.mark.parametrize("story", stories.STORIES, ids=lambda story: story.title)
def test_a_story_is_two_sentences_on_a_solvable_board(story):
    assert story.watch.count(".") == 2
    assert story.grid.shortest
