import shutil
import subprocess
import sys
import zipfile

from outlearn.files import delete_file
from outlearn.recordings.archive import unpack
from outlearn.recordings.library import course_names, demos_folder, list_recordings
from tests.recorded import as_version_1, change_json, open_board, record


def paths(**filters):
    return [entry.path for entry in list_recordings(**filters).entries]


def test_the_newest_comes_first_and_filters_combine():
    first, _ = record("sorter/3")
    second, _ = record("sorter/5", name="person")
    third, _ = record("cartpole/balance", succeed=False, name="person")
    assert paths() == [third, second, first]
    assert paths(stage="sorter") == [second, first]
    assert paths(stage="sorter/3") == [first]
    assert paths(player="person", success=True) == [second]
    assert paths(success=False) == [third]


def test_damaged_files_are_named_and_hide_no_other():
    good, _ = record()
    content = good.read_bytes()
    bad = {
        "empty.npz": b"",
        "cut short.npz": content[:-30],
        "changed.npz": content.replace(b'"success":true', b'"success":   0'),
        "text.npz": b"not a recording at all, but long enough to look at",
    }
    for name, spoilt in bad.items():
        (demos_folder() / name).write_bytes(spoilt)
    listing = list_recordings()
    assert [entry.path for entry in listing.entries] == [good]
    assert {path.name: each.status for path, each in listing.skipped.items()} == dict.fromkeys(bad, "damaged")
    assert all(path.name in each.message for path, each in listing.skipped.items())


def test_a_file_cut_anywhere_is_damaged_and_shows_its_summary_only_if_that_is_intact():
    path, _ = record()
    (entry,), content = list_recordings().entries, path.read_bytes()
    summary_end = content.index(b"PK\x03\x04", 1)
    for length in [*range(summary_end + 50), len(content) - 1]:
        path.write_bytes(content[:length])
        skipped = list_recordings().skipped[path]
        assert skipped.status == "damaged"
        assert skipped.summary == (entry.summary if length >= summary_end else None)
    path.write_bytes(content.replace(b"sorter/", b"porter/")[:-30])
    assert list_recordings().skipped[path].summary is None


def test_a_newer_file_is_not_damaged_even_when_cut_short():
    path, _ = record()
    change_json(path, "summary.json", version=99)
    path.write_bytes(path.read_bytes()[:-30])
    assert list_recordings().skipped[path].status == "newer"


def test_a_half_written_file_and_other_clutter_go_unmentioned():
    good, _ = record()
    for name in (".3f2a.partial", f"._{good.name}", "notes.txt"):
        (demos_folder() / name).write_bytes(good.read_bytes()[:100])
    assert (paths(), list_recordings().skipped) == ([good], {})


def test_a_friends_folder_and_a_file_zipped_again_are_listed():
    path, _ = record()
    (folder := demos_folder() / "from Zoé").mkdir()
    shutil.copy(path, folder / "COPY.NPZ")
    with zipfile.ZipFile(folder / "zipped.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in sorted(unpack(path).items()):
            archive.writestr(name, member)
    delete_file(path)
    assert {path.name for path in paths()} == {"COPY.NPZ", "zipped.npz"}


def test_boards_of_one_name_are_told_apart():
    for finish in (90, 30), (30, 90):
        record("labyrinth", board=open_board("Mine", finish))
    names = course_names(entry.summary for entry in list_recordings().entries).values()
    assert len(set(names)) == 2 and all(name.startswith("Mine (") for name in names)


def test_a_version_1_board_too_large_for_a_glance_is_listed_by_name():
    holes = [[150 + number / 7, 100 + (number * 37.123) % 100] for number in range(500)]
    path, _ = record("labyrinth", board=open_board("Sieve", holes=holes))
    as_version_1(path)
    assert [entry.summary.board for entry in list_recordings().entries] == ["Sieve"]


def test_a_version_1_summary_is_completed_to_what_version_2_stores():
    walls, arcs = [[200, 100, 250, 100], [150, 100, 150, 200.5]], [[200, 180, 20, 0, 90]]
    board = open_board(walls=walls, arcs=arcs, holes=[[99, 200], [30, 200]])
    path, _ = record("labyrinth", board=board, parameters={"bounce": 0.1})
    (stored,) = list_recordings().entries
    as_version_1(path)
    (completed,) = list_recordings().entries
    assert vars(completed.summary) == vars(stored.summary) | {"version": 1}


def test_listing_loads_no_numpy():
    record()
    as_version_1(record("labyrinth", board=open_board())[0])
    program = "import sys, outlearn.cli as c; c.main(['demos', 'list']); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
