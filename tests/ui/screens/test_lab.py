"""The lab's screens, worked as a person would."""

import numpy as np
import pytest
from arcade import key

from outlearn.lab.grid import End, Tile
from outlearn.lab.learners import Algorithm
from outlearn.lab.process import TWO_STATES
from outlearn.lab.saved import LabWork
from outlearn.lab.stories import GIVING_UP, SHORTEST_WAY, STORIES
from outlearn.ui.screens.lab.board import BoardView, brief
from outlearn.ui.screens.lab.grid_screen import GridScreen
from outlearn.ui.screens.lab.hub import LabScreen
from outlearn.ui.screens.lab.markov_screen import MarkovScreen, Topic
from outlearn.ui.screens.lab.number_cell import NumberCell


@pytest.fixture
def grid(window):
    window.push(GridScreen(window, GIVING_UP))
    window.top.pace.running = False
    return window.top


@pytest.fixture
def chain(window):
    window.push(MarkovScreen(window, Topic.CHAIN, TWO_STATES))
    return window.top


def cells(screen):
    return [control for control in screen.ui.controls if isinstance(control, NumberCell)]


def results(screen):
    return {column.title: pytest.approx(column.values.tolist()) for column in screen.results}


def finish_budget(driver, screen):
    driver.press(key.J)
    while screen.learner.episodes < screen.story.budget:
        driver.send("on_update", 1 / 60)
    driver.frames(12)


def test_real_keys_open_a_story_and_walk_its_maze(window, real_keys):
    window.push(LabScreen(window))
    real_keys.xdotool("key", "Return", "g")
    assert window.top.story is SHORTEST_WAY
    real_keys.xdotool("key", "Down", "s", *["Right"] * 5, *["Down"] * 2, *["Right"] * 2, "Up", "Up")
    assert window.top.board.walk.end is End.FINISHED
    assert window.top.line.text == "You finished: 12 moves, total reward −1.20"


def test_the_hub_opens_every_story_and_topic(window, driver):
    window.push(LabScreen(window))
    for story in STORIES:
        driver.press(key.ENTER)
        driver.frames(3)
        assert window.top.story is story
        driver.press(key.ESCAPE, key.RIGHT if story is STORIES[-1] else key.DOWN)
    for topic in Topic:
        driver.press(key.ENTER)
        driver.frames(3)
        assert window.top.topic is topic
        assert window.top.results
        driver.press(key.ESCAPE, key.DOWN)


def test_one_move_is_written_out_as_its_sum(driver, grid):
    driver.press(key.PERIOD)
    assert grid.line.text == "Greedy left:  Q = 0.00 + 0.5 × (−0.30 + 0.99 × 0.00 − 0.00) = −0.15"


def test_skipping_stops_at_the_budget_and_each_view_shows_the_learners_own_table(driver, grid):
    finish_budget(driver, grid)
    learner, start = grid.learner, grid.board.cells[grid.learner.grid.start]
    assert learner.episodes == GIVING_UP.budget
    values = learner.action_values[learner.grid.start]
    assert start.look.numbers == (brief(max(values)),)
    pictures = {}
    for _ in BoardView:
        grid._view.turn(1)
        if grid.board.view is BoardView.ACTION_VALUES:
            assert start.look.numbers == tuple(map(brief, values))
        pictures[grid.board.view] = driver.screenshot().tobytes()
    assert len(set(pictures.values())) == len(BoardView)
    assert "trapped after 4" in grid.line.text


def test_the_exact_answer_follows_the_reward_sliders(driver, grid):
    driver.choose("Exact answer")
    assert grid.learner.grid.tiles[grid.board.exact_path[-1]] is Tile.TRAP
    track = driver.find("Reward for the finish").track
    driver.click(track.right, track.center[1])
    assert grid.learner.rewards.finish == 5
    assert grid.board.exact_path[-1] == grid.learner.grid.finish


def test_painting_by_mouse_and_by_keys_and_a_blocked_way_is_pointed_out(driver, grid):
    first, second = (grid.board.cell_rect(cell).center for cell in (68, 59))
    driver.drag(first, second)
    driver.frames(12)
    assert grid.learner.grid.tiles[68] is grid.learner.grid.tiles[59] is Tile.WALL
    assert grid.line.text == "There is no way from the start to the finish."
    driver.press(key.ENTER)
    assert grid.learner.grid.shortest == 15
    driver.press(key.DELETE)
    assert set(grid.learner.grid.tiles) == {Tile.FLOOR, Tile.START, Tile.FINISH}


def test_a_quick_stroke_leaves_no_gaps(driver, grid):
    driver.press(key.DELETE)
    driver.drag(grid.board.cell_rect(0).center, grid.board.cell_rect(9).center)
    assert grid.learner.grid.tiles[:10] == (Tile.WALL,) * 10


def test_another_method_starts_afresh_and_a_slider_does_not(driver, grid):
    finish_budget(driver, grid)
    driver.click(*driver.find("α  learning rate").track[:2])
    assert (grid.learner.settings.learning_rate, grid.learner.episodes) == (0, GIVING_UP.budget)
    next(c for c in grid.ui.controls if getattr(c, "value", None) is Algorithm.Q_LEARNING).turn(1)
    assert (grid.learner.settings.method, grid.learner.episodes) == (Algorithm.SARSA, 0)


def test_the_down_arrow_and_the_up_arrow_reach_every_grid_control(driver, grid):
    reached = set()
    for symbol in [key.DOWN] * 40 + [key.UP] * 40:
        driver.press(symbol)
        reached.add(grid.ui.focus)
    assert reached == set(grid.ui.controls)


def test_the_chain_opens_on_the_known_values(chain):
    assert results(chain) == {"Step 1": [0.8, 0.7], "Long run": [0.6, 0.9]}
    assert "0.90 of the 1.5 million people (60%) are in Country" in chain.note.text


def test_a_row_that_does_not_sum_to_1_is_pointed_out_until_it_is_scaled(driver, chain):
    driver.click(*cells(chain)[0].rect.center)
    driver.type("0.9")
    driver.frames(70)
    assert "Row Town sums to 1.2, not 1." in chain.note.text
    assert not chain.results
    driver.press(key.O)
    np.testing.assert_allclose(chain.process.matrices[0, 0], [0.75, 0.25])
    assert chain.results
    assert TWO_STATES.matrices[0, 0, 0] == 0.7


@pytest.mark.parametrize(
    ("typed", "value"), [("0,25", 0.25), (".25", 0.25), ("1/4", 0.25), ("0.12345", 0.12345)]
)
def test_numbers_are_taken_as_people_type_them(driver, chain, typed, value):
    driver.click(*cells(chain)[0].rect.center)
    for letter in typed:
        driver.type(letter)
    driver.press(key.ENTER)
    assert (chain.process.matrices[0, 0, 0], driver.messages) == (value, [])


@pytest.mark.parametrize("typed", ["70", "-1", "1/0", "0..2"])
def test_a_bad_number_is_refused_and_the_old_one_kept(driver, chain, typed):
    driver.click(*cells(chain)[0].rect.center)
    for letter in typed:
        driver.type(letter)
    driver.press(key.ENTER)
    assert driver.messages == [f"Type a number from 0 to 1, not {typed}."]
    assert chain.process.matrices[0, 0, 0] == 0.7


def test_arrows_alone_edit_the_matrix_and_edits_carry_into_the_other_topics(driver, chain):
    driver.press(
        key.DOWN, key.ENTER, key.UP, key.UP, key.ENTER, key.RIGHT, key.ENTER, key.DOWN, key.DOWN, key.ENTER
    )
    assert results(chain)["Long run"] == [0.75, 0.75]
    driver.choose("Rewards")
    assert results(chain) == {"Value": [0.28 / 0.046, 0.18 / 0.046]}
    driver.choose("Hidden")
    driver.press(key.J, key.H)
    driver.frames(10)
    assert chain.revealed
    assert chain.sample.visits.sum() == 1001


def test_the_first_story_shows_an_agent_that_learns(window, driver):
    window.push(LabScreen(window))
    driver.press(key.ENTER)
    finish_budget(driver, window.top)
    assert window.top.learner.greedy_walk().moves == window.top.learner.grid.shortest


def test_a_painted_board_is_saved_at_once_opens_again_and_can_be_undone(window, driver, grid):
    driver.press(key.DELETE)
    driver.frames(6, seconds=0.1)
    assert LabWork().board(GIVING_UP) == GIVING_UP.grid.cleared()  # so a kill would lose nothing
    window.replace(GridScreen(window, GIVING_UP))
    assert window.top.learner.grid == GIVING_UP.grid.cleared()
    driver.press(key.U)
    driver.choose("Undo")
    driver.press(key.ESCAPE)
    assert LabWork().board(GIVING_UP) == GIVING_UP.grid


def test_an_edited_matrix_opens_again_and_can_be_undone(window, driver, chain):
    driver.click(*cells(chain)[0].rect.center)
    driver.type("0.9")
    driver.press(key.ENTER, key.ESCAPE)
    window.push(MarkovScreen(window, Topic.REWARDS, TWO_STATES))
    assert window.top.process.matrices[0, 0].tolist() == [0.9, 0.3]
    driver.press(key.U)
    driver.choose("Undo")
    driver.press(key.ESCAPE)
    assert not LabWork().has_own(TWO_STATES)


def test_a_full_stop_steps_unless_it_is_part_of_a_number(driver, chain):
    def type_point():
        driver.press(key.PERIOD)
        driver.type(".")

    driver.click(*cells(chain)[2].rect.center)
    type_point()
    assert chain.sample.visits.sum() == 2 and cells(chain)[2].typed is None
    driver.press(key.DOWN)
    driver.type("2")
    type_point()
    assert chain.sample.visits.sum() == 1 and chain.ui.focus.typed == "2."
