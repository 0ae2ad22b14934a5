import pytest
from arcade import key
from PIL import Image

from outlearn.campaign.medals import daily_challenge
from outlearn.campaign.sharing import shared_folder
from outlearn.coaching.pupil_exam import pupil_medals
from outlearn.coaching.puzzles import find_puzzle, shipped_paths
from outlearn.levels import find_stage
from outlearn.levels.labyrinth import shipped_board
from outlearn.players.pupil import load_pupil
from outlearn.recordings.library import list_recordings
from outlearn.runs import training_extra
from outlearn.runs.folders import list_runs
from outlearn.runs.models import load_player
from outlearn.ui.screens.coach.attempt_views import TypicalRound
from outlearn.ui.screens.coach.pupil import PupilScreen
from outlearn.ui.screens.coach.puzzle import PuzzleScreen
from outlearn.ui.screens.coach.puzzle_list import PuzzlesScreen
from outlearn.ui.screens.lesson.screen import LessonScreen
from outlearn.ui.screens.menu.briefing import BriefingScreen
from outlearn.ui.screens.menu.screen import MenuScreen
from outlearn.ui.screens.race.play import PlayScreen
from outlearn.ui.screens.train.screen import TrainScreen
from tests.assignment import write_assignment
from tests.ui.tour import final, let_script_steer, play_to_the_result, show, stand_in_trainer, wait_for


def words_on(driver):
    return " ".join(getattr(widget, "text", "") for widget in driver.window.top.top_layer.widgets)


def test_enter_alone_leads_from_the_menu_through_a_lost_race_and_a_lesson_to_a_rematch(window, driver):
    show(driver, MenuScreen)
    driver.press(key.ENTER, key.ENTER, key.ENTER)
    play = window.top
    assert not play_to_the_result(driver).verdict.outcome.success
    assert [entry.summary.player for entry in list_recordings().entries] == ["person"]
    driver.press(key.ENTER)
    lesson, called = window.top, []
    assert isinstance(lesson, LessonScreen)

    def has_ended():
        driver.frames(2, seconds=0.1)
        called.append(lesson.banner.word)
        return lesson.card

    wait_for(driver, has_ended)
    assert {"First finish!", "It passed you!"} <= set(called) and lesson.tries > 1
    assert lesson.card.headline.startswith("Pip wins") and pupil_medals(play.stage)
    driver.press(key.ENTER)
    assert window.top is play and play.race.seed == 1 and not list_runs()
    assert (play.race.shown[0].name, play.runner.participants[1].pupil) == ("Pip", load_pupil())
    assert play_to_the_result(driver).headline == "Not this time" and driver.errors == []


def test_leaving_a_lesson_asks_first_and_leaves_no_run(window, driver):
    show(driver, BriefingScreen, find_stage("sorter/20"))
    driver.press(key.L)
    lesson = window.top
    wait_for(driver, lambda: lesson.progress.steps)
    driver.press(key.ESCAPE)
    driver.choose("Leave")
    assert isinstance(window.top, BriefingScreen) and not list_runs()


def test_an_agent_from_the_train_screen_wins_the_pupils_medal(window, driver):
    stage = find_stage("cartpole/classic")
    show(driver, TrainScreen, stage).choose(stops_at_goal=True)
    driver.press(key.T)
    wait_for(driver, lambda: "Pip wins" in window.top.status.text)
    assert pupil_medals(stage) >= 1


def test_the_pupil_is_renamed_restyled_and_given_an_agent(window, driver, outlearn):
    outlearn("train", "cartpole/balance", "--run-id", "mine", "--max-steps", 8192)
    screen = show(driver, PupilScreen)
    driver.press(key.F2, key.DELETE)
    driver.type("rival")
    driver.press(key.ENTER)
    assert "another player" in driver.errors[0] and screen.name.value == load_pupil().name == "Pip"
    driver.press(key.F2, key.DELETE)
    driver.type("Zoë")
    driver.press(key.DOWN, key.RIGHT, key.DOWN, key.RIGHT)
    assert load_pupil().model_dump(exclude={"version"}) == {"name": "Zoë", "face": "robot", "color": "pink"}
    driver.choose("Enter an agent")
    driver.press(key.ENTER)
    wait_for(driver, lambda: screen.view)
    assert screen.view.runner.participants[0].label == "Zoë"


def test_a_dropped_assignment_fails_explains_hints_is_mended_and_is_handed_in(
    window, driver, outlearn, tmp_path
):
    show(driver, MenuScreen)
    driver.send("on_file_drop", 0, 0, [str(file := write_assignment(tmp_path))])
    screen = window.top
    wait_for(driver, lambda: not screen.trainer)
    assert "the pole fell" in screen.findings.text and isinstance(screen.view, TypicalRound)
    wait_for(driver, lambda: screen.view.has_ended)
    assert screen.view.episode.outcome.cause == "fell" and screen.view.episode.reward_terms.sum() < 0
    driver.press(key.H)
    assert "good for it" in words_on(driver) and "Pay it" not in words_on(driver)
    driver.choose("Another hint")
    assert "Pay it" in words_on(driver)
    driver.press(
        key.ESCAPE, key.RIGHT, key.ENTER, key.RIGHT, key.RIGHT, key.ENTER
    )  # the second waits its turn
    wait_for(driver, lambda: not screen.trainer)
    assert [attempt.values["reward_tick"] for attempt in screen.list.items] == [1, -1, -5]
    assert screen.findings.heading == "Solved" and not list_runs()
    driver.choose("Save it to hand in")
    (row,) = outlearn("tournament", "--puzzle", file, shared_folder(), "--json").json
    assert (row["stars"], row["flags"]) == (screen.stars, None)
    window.pop()
    assert show(driver, PuzzleScreen, find_puzzle(str(file))).values == {"reward_tick": 1}


def test_a_puzzle_that_copies_asks_for_a_round_first(window, driver, tmp_path):
    changes = {
        "puzzle:": "outlearn: {method: clone}\npuzzle:",
        "steps: 50000}": "steps: 9000, demonstrations: 2}",
    }
    with stand_in_trainer():
        screen = show(driver, PuzzleScreen, find_puzzle(str(write_assignment(tmp_path, changes))))
    assert not screen.trainer
    driver.choose("Play a round first")
    let_script_steer(window.top, load_player("scripted", screen.puzzle.stage))
    driver.press(key.ENTER)
    while window.top is not screen:
        driver.send("on_update", 0.1)
    driver.choose("Train")
    wait_for(driver, lambda: not screen.trainer)
    assert screen.list.items[0].demonstrations == 1


def test_a_bad_dropped_puzzle_is_refused_by_its_cause(driver, tmp_path):
    menu = show(driver, MenuScreen)
    driver.send("on_file_drop", 0, 0, [str(write_assignment(tmp_path, {"budget:": "bugdet:"}))])
    assert driver.window.top is menu and "Did you mean 'budget'?" in driver.errors[0]


@pytest.mark.parametrize("way", ["result", "briefing", "pupil", "puzzles", "drop"])
def test_without_the_extra_each_way_into_coaching_offers_to_install_it(window, driver, monkeypatch, way):
    monkeypatch.setattr(training_extra, "_MODULES", ("pretend_torch",))
    monkeypatch.setenv("OUTLEARN_RUN_PY", "run.py")
    if way == "result":
        show(driver, PlayScreen, find_stage("cartpole"))
        play_to_the_result(driver)
    elif way == "briefing":
        show(driver, BriefingScreen, find_stage("cartpole"))
    else:
        show(driver, {"pupil": PupilScreen, "puzzles": PuzzlesScreen, "drop": MenuScreen}[way])
    if way == "drop":
        driver.send("on_file_drop", 0, 0, [str(next(iter(shipped_paths().values())))])
    else:
        driver.press(key.ENTER if way == "puzzles" else key.L)
    assert driver.find("Install it") and driver.errors == []


def test_a_challenge_carries_the_ghost_seed_and_board_to_another_data_folder(
    window, driver, monkeypatch, tmp_path
):
    board = shipped_board("01").as_option() | {"name": "con: a/b?", "holes": [[20, 20]]}
    play = show(driver, PlayScreen, find_stage("labyrinth", board=board), [], seed=77)
    let_script_steer(play, load_player("rival", play.stage))
    score = play_to_the_result(driver).verdict.outcome.score
    driver.press(key.F, key.ENTER)
    (file,) = shared_folder().iterdir()
    assert file.name == "labyrinth-con-a-b.challenge" and str(file.parent) not in words_on(driver)

    window.close_screens()
    monkeypatch.setenv("OUTLEARN_HOME", str(tmp_path / "friend"))
    window.load_user_data()
    show(driver, MenuScreen)
    driver.send("on_file_drop", 0, 0, [str(file)])
    assert f"to beat: {score:.2f} s" in words_on(driver)
    driver.choose("Race it")
    race = window.top.race
    assert (race.seed, race.stage.fingerprint) == (77, play.stage.fingerprint)
    assert (race.shown[0].name, race.shown[0].outcome.score) == ("challenger", score)


def test_a_clip_shows_the_round_and_can_be_given_up(window, driver):
    show(driver, PlayScreen, find_stage("cartpole/classic"), ["rookie"])
    play_to_the_result(driver)
    for gives_up in (True, False):
        driver.press(key.F)
        driver.choose("Save a clip")
        driver.frames(2)
        if gives_up:
            driver.press(key.ESCAPE)
        window.finish_tasks()
    (file,) = shared_folder().iterdir()
    with Image.open(file) as clip:
        assert clip.size == (512, 288) and clip.n_frames > 5
    assert "Clip saved" in words_on(driver)


def test_finishing_the_daily_says_so_and_starts_a_streak(window, driver):
    stage, seed = daily_challenge()
    menu = show(driver, MenuScreen)
    play = show(driver, PlayScreen, stage, [], seed)
    let_script_steer(play, load_player("champion", stage))
    result = play_to_the_result(driver)
    assert "Daily challenge" in result.subtitle and "Daily challenge" in play.plate.detail
    assert result.verdict.outcome.success == ("streak: 1 day" in result.advice)
    driver.press(key.ESCAPE)
    driver.frames()
    driver.frames()
    assert result.verdict.outcome.success == ("1-day streak" in menu.daily_card.text)


@pytest.mark.parametrize(
    ("champion", "headline"),
    [("champion", "The champion found a way"), ("random", "You stumped the champion!")],
)
def test_a_board_stumps_the_champion_only_if_it_fails_every_try(window, driver, champion, headline):
    stage = find_stage("labyrinth", board=shipped_board("05").as_option() | {"name": "Mine"})
    play = show(driver, PlayScreen, stage, ["champion"], stump=True)
    play.race.ghost("champion").player = load_player(champion, stage)
    let_script_steer(play, load_player("rival", stage))
    assert play_to_the_result(driver).headline == headline
    assert window.scores.feats("stump") == ({stage.fingerprint} if champion == "random" else set())


def test_the_final_names_its_winner_and_goes_on_to_the_next_round(window, driver):
    final(driver, find_stage("labyrinth/01"))
    screen = window.top
    while not screen.banner.sentence:
        driver.send("on_update", 0.1)
    assert (screen.banner.word, screen.names) == ("champion", ["champion", "rival", "rookie"])
    driver.press(key.N)
    assert screen.attempts[0].seed == 1 and not screen.banner.word
