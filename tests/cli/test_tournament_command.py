import csv
import shutil
import subprocess
import sys

import onnx
import pytest

from outlearn.levels import find_stage
from outlearn.players import opponents


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


def hand_in(folder, stage_id, **opponent_by_name):
    for name, opponent in opponent_by_name.items():
        shutil.copy(opponents(find_stage(stage_id))[opponent], folder / f"{name}.onnx")


def test_the_tiers_are_ranked_as_races_rank_them(outlearn, folder):
    hand_in(folder, "labyrinth/random", a="rookie", b="rival", c="champion")
    table = outlearn("tournament", "labyrinth/random", folder, "--seed", 200, "--episodes", 30, "--json").json
    assert [(row["rank"], row["model"]) for row in table] == [(1, "c.onnx"), (2, "b.onnx"), (3, "a.onnx")]
    assert all(row["rank_low"] == row["rank_high"] for row in table)
    assert table[0]["copy_of"] == "the shipped champion"


def test_copies_are_flagged_even_with_another_card_or_none(outlearn, folder):
    hand_in(folder, "cartpole/classic", ann="rival", bob="rival", cy="rival", di="rookie")
    bob, cy = onnx.load(folder / "bob.onnx"), onnx.load(folder / "cy.onnx")
    bob.metadata_props[0].value = bob.metadata_props[0].value.replace('"seed":0', '"seed":7')
    del cy.metadata_props[:]
    onnx.save(bob, folder / "bob.onnx")
    onnx.save(cy, folder / "cy.onnx")
    table = outlearn("tournament", "cartpole/classic", folder, "--episodes", 15, "--json").json
    copies = {row["model"]: row["copy_of"] for row in table}
    assert copies["ann.onnx"] == "the shipped rival, bob.onnx, cy.onnx"
    assert copies["di.onnx"] == "the shipped rookie"


def test_every_skipped_file_is_named(outlearn, folder):
    hand_in(folder, "cartpole/classic", ann="rival")
    (folder / "carol.zip").write_bytes(b"PK")
    (folder / "dave.onnx.txt").touch()
    result = outlearn("tournament", "cartpole/classic", folder, "--episodes", 2, "--json")
    assert [(row["rank"], row["model"]) for row in result.json] == [(1, "ann.onnx"), (None, "carol.zip")]
    assert "dave.onnx.txt" in result.err


def test_the_csv_is_saved_even_if_nobody_reads_the_table(folder, tmp_path):
    hand_in(folder, "cartpole/classic", ann="rival")
    arguments = "tournament", "cartpole/classic", folder, "--episodes", "2", "--csv", tmp_path / "r.csv"
    with subprocess.Popen([sys.executable, "-m", "outlearn", *arguments], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        assert [row["model"] for row in csv.DictReader(file)] == ["ann.onnx"]


def test_no_output_replaces_an_input(outlearn, folder, released_home):
    hand_in(folder, "labyrinth", ann="rival")
    board = released_home / "boards" / "hook.toml"
    before = board.read_bytes()
    assert outlearn("tournament", "labyrinth", folder, "--board", board, "--csv", board).refused("an input")
    picture = shutil.copy(board, folder / "board.png")
    assert outlearn("render", "labyrinth", "--board", picture, "--out", picture).refused("an input")
    assert board.read_bytes() == picture.read_bytes() == before
