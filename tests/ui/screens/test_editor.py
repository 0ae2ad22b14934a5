import numpy as np
import pytest
from arcade import MOUSE_BUTTON_RIGHT, key

from outlearn.levels.labyrinth import shipped_board
from outlearn.levels.labyrinth.board import MAX_HOLES, Board, read_board, user_board_files, write_board
from outlearn.ui.scenes.labyrinth.woodwork import MAPLE, PIT, WALNUT
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.editor.draft import BLANK, Draft
from outlearn.ui.screens.editor.screen import EditorScreen


class Editing:
    """Works the editor with the mouse, in the board's millimetres."""

    def __init__(self, driver):
        self.driver = driver
        driver.window.push(Screen(driver.window))
        self.reopen()

    def reopen(self):
        self.screen = EditorScreen(self.driver.window)
        self.driver.window.push(self.screen)

    @property
    def board(self):
        return self.screen.draft.board

    def at(self, x, y):
        return self.screen.plan.on_screen(complex(x, y))

    def use(self, tool, first, last=None):
        self.driver.choose(tool)
        self.driver.drag(self.at(*first), self.at(*last or first))

    def name(self, text):
        self.driver.click(*self.screen.name_field.rect.center)
        self.driver.press(key.DELETE)
        self.driver.type(text)


@pytest.fixture
def editing(driver):
    return Editing(driver)


def test_draw_a_board_with_the_real_mouse_save_it_and_watch_the_champion_finish(real_keys):
    editing, window = Editing(real_keys), real_keys.window

    def drag(first, last):
        for place, action in (first, "mousedown"), (last, "mouseup"):
            x, y = real_keys.at(*place)
            real_keys.xdotool("mousemove", "--window", window._window, x, window.height - y)
            real_keys.xdotool(action, 1)

    def choose(words):
        drag(*[real_keys.find(words).rect.center] * 2)

    drag(editing.at(0, 80), editing.at(200, 80))
    drag(editing.at(276, 150), editing.at(80, 150))
    choose("Hole")
    drag(editing.at(120, 115), editing.at(160, 115))
    real_keys.xdotool("key", "ctrl+s")
    (saved,) = map(read_board, user_board_files())
    assert saved.walls == ((0, 80, 200, 80), (276, 150, 80, 150))
    assert len(saved.holes) == 3

    choose("Watch the champion try")
    (watched,) = window.top.models
    assert watched.player.name == "champion"
    for _ in range(200):
        if not watched.attempt.outcome:
            real_keys.send("on_update", 0.1)
    assert watched.attempt.outcome.success
    assert watched.attempt.world.course(watched.attempt.states[0]).board == saved


def test_each_tool_changes_the_board_and_undo_takes_it_all_back(editing, driver):
    blank = editing.board
    editing.use("Wall", (51, 49), (149, 51))
    editing.use("Curve", (100, 100), (140, 140))
    editing.use("Hole", (200, 60))
    editing.use("Start", (30, 200))
    editing.use("Finish", (240, 30))
    drawn = editing.board
    assert drawn == Board(
        start=(30, 200),
        finish=(240, 30),
        walls=[(50, 50, 150, 50)],
        arcs=[(140, 100, 40, 180, 90)],
        holes=[(200, 60)],
    )
    driver.press(*[key.U] * 7)
    assert editing.board == blank
    driver.press(*[key.Y] * 7)
    assert editing.board == drawn

    editing.use("Move", (100, 50), (100, 70))
    editing.use("Move", (150, 70), (150, 20))
    editing.use("Move", (202, 62), (220, 100))
    assert (editing.board.walls, editing.board.holes) == (((50, 70, 150, 20),), ((220, 100),))
    editing.use("Erase", (112, 128))
    driver.click(*editing.at(220, 100), MOUSE_BUTTON_RIGHT)
    assert (editing.board.arcs, editing.board.holes, len(editing.board.walls)) == ((), (), 1)


def test_the_route_or_the_reason_follows_the_drag(editing, driver):
    screen = editing.screen
    direct = screen.plan.course.length
    driver.send("on_mouse_press", *driver.at(*editing.at(0, 100)), 1, 0)
    for x, has_route in (250, True), (276, False):
        driver.send("on_mouse_drag", *driver.at(*editing.at(x, 100)), 0, 0, 1, 0)
        driver.frames(50, seconds=0.1)
        assert driver.find("Play it").enabled == has_route
        assert screen.plan.course.length > direct + 30 if has_route else "Walls cut" in screen.details.text
    driver.press(key.ESCAPE)
    assert (editing.board.walls, screen.plan.course.length) == ((), direct)


def test_the_keyboard_alone_draws_and_leaves_the_canvas(editing, driver):
    driver.press(key.ENTER, *[key.UP] * 4, key.ENTER)
    assert editing.board.walls == ((140, 115, 140, 135),)
    driver.press(key.DELETE)
    assert not editing.board.walls
    driver.press(*[key.RIGHT] * 29)
    assert editing.screen.ui.focus is not editing.screen.canvas


def test_leaving_asks_about_unsaved_work(editing, driver, window):
    editing.use("Hole", (100, 50))
    driver.press(key.ESCAPE)
    driver.choose("Cancel")
    assert window.top is editing.screen
    driver.press(key.ESCAPE)
    driver.choose("Discard")
    assert window.top is not editing.screen
    editing.reopen()
    assert not editing.board.holes

    editing.use("Hole", (100, 50))
    driver.press(key.ESCAPE)
    driver.choose("Save")
    assert window.top is not editing.screen
    assert [read_board(path).holes for path in user_board_files()] == [((100, 50),)]


def test_work_survives_a_kill(editing, driver, window):
    editing.use("Hole", (100, 50))
    editing.name("Half done")
    window.screens.pop()  # without being told
    editing.reopen()
    assert (editing.board.name, editing.board.holes) == ("Half done", ((100, 50),))
    assert editing.screen.draft.unsaved


def test_a_name_stays_in_the_boards_folder_and_never_replaces_a_file_unasked(editing, driver, home):
    editing.name("../Zoë: one")
    driver.choose("Save")
    assert user_board_files() == [home / "boards" / "zoë-one.toml"]
    driver.choose("New")
    editing.name("ZOË one")
    editing.use("Hole", (100, 50))
    driver.choose("Save")
    driver.choose("Cancel")
    assert not read_board(user_board_files()[0]).holes
    driver.choose("Save")
    driver.choose("Replace")
    assert read_board(user_board_files()[0]).holes


HOOK = 'name = "Hook"\nstart = [20, 20]\nfinish = [200, 200]\n'


def open_typed(driver, home, text, name="hook.toml"):
    path = home / "boards" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    driver.send("on_file_drop", 0, 0, [str(path)])
    return path


def replaced(home):
    return sorted(path.read_text(encoding="utf-8") for path in (home / "replaced boards").glob("*"))


@pytest.mark.parametrize(
    ("file", "name"), [("hook.toml", "Hook+"), ("hook.toml", "HOOK"), ("Hook.toml", "hook!")]
)
def test_a_new_name_for_the_same_file_asks_and_can_keep_both(editing, driver, home, file, name):
    path = open_typed(driver, home, HOOK, file)
    editing.name(name)
    driver.choose("Save")
    assert path.read_text() == HOOK
    driver.choose("Keep both")
    assert path.read_text() == HOOK
    editing.use("Hole", (100, 50))
    driver.choose("Save")
    assert not editing.screen.dialog
    copy = read_board(editing.screen.draft.path)
    assert (copy.name, copy.holes, len(user_board_files())) == (name, ((100, 50),), 2)


@pytest.mark.parametrize("outside", [HOOK + "holes = [[60, 60]]\n", HOOK + "holes = [[60,"])
def test_a_file_that_changed_since_it_was_opened_is_replaced_only_with_a_copy(editing, driver, home, outside):
    path = open_typed(driver, home, HOOK)
    path.write_text(outside)
    driver.choose("Save")
    assert path.read_text() == outside
    driver.choose("Replace")
    assert (read_board(path), replaced(home)) == (editing.board, [outside])


def test_comments_are_never_lost(editing, driver, home):
    texts = [f"{HOOK}# idea {number}\n" for number in (1, 2)]
    for text in texts:
        path = open_typed(driver, home, text)
        driver.choose("Save")
        assert not editing.screen.dialog
        editing.use("Hole", (100, 50))
        driver.choose("Save")
        assert path.read_text() == text
        driver.choose("Replace")
        assert read_board(path).holes
    assert replaced(home) == texts


def test_saving_one_s_own_changes_asks_nothing(editing, driver, home):
    path = open_typed(driver, home, HOOK.replace("Hook", "Hook #2"))
    for count in 1, 2:
        editing.use("Hole", (100, 50 * count))
        driver.choose("Save")
        assert len(read_board(path).holes) == count
    path.unlink()
    driver.choose("Save")
    assert (read_board(path), replaced(home)) == (editing.board, [])


def test_a_name_that_windows_keeps_for_a_device_gets_another_file(editing, driver):
    editing.name("Con")
    driver.choose("Save")
    assert [path.name for path in user_board_files()] == ["con-board.toml"]


def test_work_survives_a_kill_after_another_window_discarded_it(editing, driver, window):
    editing.use("Hole", (100, 50))
    other = Draft()
    assert other.recover()
    other.open(BLANK)
    driver.frames()
    window.screens.pop()
    editing.reopen()
    assert editing.board.holes == ((100, 50),)


def test_the_place_that_is_too_narrow_is_marked_until_it_is_cleared(editing, driver):
    editing.use("Wall", (0, 100), (100, 100))
    editing.use("Wall", (115, 100), (276, 100))
    assert editing.screen.plan.marks == pytest.approx([107.5 + 100j])
    assert "10 mm wide" in editing.screen.details.text
    editing.screen.canvas.point_at(200 + 100j)
    driver.press(key.BACKSPACE)
    assert (editing.screen.plan.marks, len(editing.board.walls)) == ((), 1)


def test_a_drag_shows_each_step_without_baking_it_even_with_no_way_through(editing, driver, window):
    def shown_at(*point):
        pixel = driver.screenshot().getpixel(tuple(map(round, editing.at(*point))))
        return min((MAPLE, PIT, WALNUT), key=lambda color: np.abs(np.subtract(color, pixel)).sum())

    editing.use("Wall", (0, 100), (276, 100))
    editing.use("Hole", (50, 50))
    driver.choose("Move")
    assert not editing.screen.plan.course
    assert (shown_at(200, 100), shown_at(47, 54)) == (WALNUT, PIT)
    driver.send("on_mouse_press", *driver.at(*editing.at(50, 50)), 1, 0)
    textures_made = set()
    for x in range(70, 200, 20):
        driver.send("on_mouse_drag", *driver.at(*editing.at(x, 50)), 0, 0, 1, 0)
        assert (shown_at(x - 23, 54), shown_at(x - 3, 54)) == (MAPLE, PIT)
        textures_made.add(window.ctx.stats.texture[0])
    assert len(textures_made) == 1
    driver.press(key.ESCAPE)
    assert (shown_at(47, 54), shown_at(187, 54)) == (PIT, MAPLE)


def test_old_pictures_of_the_board_are_freed(editing, driver, window):
    def textures_after_drilling(y):
        for x in range(40, 250, 6):
            editing.use("Hole", (x, y))
            driver.frames()
        made, freed = window.ctx.stats.texture
        return made - freed

    assert textures_after_drilling(50) >= textures_after_drilling(70)


def test_a_failed_save_keeps_the_editor_open(editing, driver, window, home):
    editing.use("Hole", (100, 50))
    (home / "boards").write_text("in the way")
    driver.press(key.ESCAPE)
    driver.choose("Save")
    assert window.top is editing.screen
    assert "Cannot write" in driver.messages[-1]


def test_opening_resizing_and_deleting(editing, driver, home):
    write_board(shipped_board("07"), home / "boards" / "mine.toml")
    driver.choose("Open")
    driver.press(key.ENTER)
    assert editing.board == shipped_board("07")
    size = driver.find("Size").rect
    driver.click(size.right - 20, size.center[1])
    assert editing.board.size == (368, 308)
    assert editing.screen.plan.course
    driver.choose("Open")
    driver.choose("Delete")
    driver.choose("Delete")
    assert not user_board_files()
    assert editing.screen.draft.unsaved


def test_a_bad_file_or_a_limit_gets_a_message_and_changes_nothing(editing, driver, tmp_path):
    full = Board(start=(20, 20), finish=(255, 210), holes=[(100, 50 + n / 10) for n in range(MAX_HOLES)])
    write_board(full, tmp_path / "full.toml")
    (tmp_path / "bad.toml").write_text("start = [1]")
    for name in "full.toml", "bad.toml":
        driver.send("on_file_drop", 0, 0, [str(tmp_path / name)])
    editing.use("Hole", (200, 50))
    assert editing.board == full
    assert "start is [1]" in driver.messages[0]
    assert "501 holes" in driver.messages[1]


@pytest.mark.parametrize(("button", "screen"), [("Play it", "PlayScreen"), ("Train on it", "TrainScreen")])
def test_the_board_goes_on_to_other_screens(editing, driver, window, button, screen):
    editing.use("Hole", (100, 50))
    driver.choose(button)
    driver.frames(2)
    assert type(window.top).__name__ == screen
    assert getattr(window.top, "form", window.top).stage.options["board"]["holes"] == [[100, 50]]
