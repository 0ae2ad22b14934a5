from arcade import key

from outlearn.recordings.library import demos_folder
from outlearn.ui.screens.recordings.library import LibraryScreen
from tests.recorded import change_array, flip_a_byte, open_board, record, replace_members, unusable_files


def open_library(window):
    window.push(screen := LibraryScreen(window))
    return screen


def show_only(library, result):
    while library.result_filter.value != result:
        library.result_filter.turn(1)


def shown_words(library):
    rows = [library.table.cells(row) for row in library.table.items]
    return [[cell if isinstance(cell, str) else cell[0] for cell in row] for row in rows]


def top(window):
    return type(window.top).__name__


def test_an_empty_library_leads_to_recording_and_then_lists_the_round(window, driver):
    library = open_library(window)
    driver.press(key.ENTER)
    driver.choose("Record")
    assert top(window) == "PlayScreen" and window.top.record
    path, _ = record()
    window.pop()
    assert library.table.visible and library.preview.path == path


def test_the_chosen_recording_previews_replays_verifies_and_teaches(window, driver):
    older, _ = record("sorter/5")
    record("sorter/3")
    library = open_library(window)
    driver.press(key.DOWN)
    driver.frames(30)
    assert library.preview.shown.playback.ticks > 0
    driver.press(key.M)
    place = f"{older.name}, in the demos folder of your Outlearn data"
    assert driver.find(f"Its file is {place}. It repeats when it is simulated again.")
    driver.press(key.ESCAPE, key.V)
    assert window.top.shown.playback.recording.path == older
    driver.press(key.ESCAPE)
    driver.choose("Teach a clone")
    assert top(window) == "TrainScreen" and window.top.form.stage.id == "sorter/5"


def test_delete_asks_and_takes_one_or_all_that_a_filter_shows(window, driver):
    kept, _ = record()
    failures = [record("cartpole/balance", seed, succeed=False)[0] for seed in range(3)]
    library = open_library(window)
    driver.press(key.DELETE, key.ENTER)
    assert all(path.exists() for path in failures)
    driver.press(key.DELETE)
    driver.choose("Delete")
    assert [path.exists() for path in failures] == [True, True, False]
    show_only(library, "failure")
    driver.press(key.DELETE)
    driver.choose("Delete all 2 shown")
    assert list(demos_folder().iterdir()) == [kept]


def test_damaged_files_are_named_and_hide_no_other(window, driver):
    good, _ = record()
    hollow, _ = record(seed=2)
    replace_members(hollow, {"actions.npy": None})
    (junk := demos_folder() / "junk.npz").write_bytes(b"junk")
    library = open_library(window)
    problems = {}
    for _ in range(3):
        driver.frames(10)
        problems[library.preview.path] = library.preview.problem
        driver.press(key.DOWN)
    assert problems[good] == "" and "actions" in problems[hollow] and "junk.npz" in problems[junk]
    assert "2 damaged" in library.subtitle


def test_a_state_that_no_rule_could_produce_is_a_message_and_can_be_deleted(window, driver):
    path, _ = record("labyrinth/03")
    change_array(path, "state/hole", lambda hole: hole + 100)
    library = open_library(window)
    driver.frames(20)
    assert "outside the level" in library.preview.problem
    driver.press(key.ENTER)
    driver.frames()
    assert "outside the level" in driver.messages[0]
    driver.press(key.ESCAPE, key.DELETE)
    driver.choose("Delete")
    assert not path.exists()


def test_the_damaged_are_those_that_verify_names_and_the_filters_apply(window, driver):
    others = unusable_files()
    good, *flipped = (record(seed=seed)[0] for seed in range(3))
    elsewhere, _ = record("sorter/5")
    for path in *flipped, elsewhere:
        flip_a_byte(path)
    library = open_library(window)
    show_only(library, "damaged")
    for _ in library._rows:
        driver.frames()
    assert {row.path for row in library.table.items} == {*flipped, elsewhere}
    library.course_filter.turn(1)
    driver.press(key.DELETE)
    driver.choose("Delete all 2 shown")
    assert set(demos_folder().iterdir()) == {good, elsewhere, *others}
    assert driver.messages[-1] == "Deleted 2 recordings."


def test_changed_physics_is_listed_shown_in_the_replay_and_taught(window, driver):
    record("cartpole/balance")
    record("cartpole/balance", parameters={"pole_length": 4})
    changed, own = shown_words(open_library(window))
    assert changed[0] == "Cart-pole · Balance"
    assert changed[-1] == "Pole length 4 m" and "Pole" not in own[-1]
    driver.press(key.ENTER)
    assert window.top.plate.physics == "Pole length 4 m"
    driver.press(key.ESCAPE)
    driver.choose("Teach a clone")
    assert window.top.form.values == {"pole_length": 4}
    assert window.top.form.count_demonstrations() == (1, 1)


def test_a_board_is_one_filter_under_its_newest_name(window):
    record("labyrinth", board=open_board("Old name"))
    record("labyrinth", board=open_board("Hook", hint="Go right."))
    record("labyrinth", board=open_board("Loop", finish=(30, 90)))
    library, shown = open_library(window), []
    for _ in range(2):
        library.course_filter.turn(1)
        shown.append([row[0] for row in shown_words(library)])
    assert sorted(shown) == [["Hook", "Hook"], ["Loop"]]
