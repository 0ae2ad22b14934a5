from contextlib import suppress

import pytest

from outlearn.errors import UserError
from outlearn.files import read_text, write_atomically


def test_text_is_read_with_or_without_a_byte_order_mark_up_to_a_limit(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("é", encoding="utf-8-sig")
    assert read_text(path, 5) == "é"
    with pytest.raises(UserError, match="over the limit of 4 bytes"):
        read_text(path, 4)
    path.write_text("é", encoding="utf-16")
    with pytest.raises(UserError, match="UTF-8"):
        read_text(path, 5)


def test_a_write_goes_through_a_link_and_never_replaces_a_folder(tmp_path):
    real, link = tmp_path / "new" / "real", tmp_path / "link"
    write_atomically(real, b"old")
    with suppress(OSError):
        link.symlink_to(real)
    if not link.exists():
        pytest.skip("Windows makes a link only for an administrator, and Wine only pretends to.")
    write_atomically(link, b"new")
    with pytest.raises(UserError, match="not an ordinary file"):
        write_atomically(real.parent, b"lost")
    assert link.is_symlink()
    assert [path.read_bytes() for path in real.parent.iterdir()] == [b"new"]
