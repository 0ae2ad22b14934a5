"""What goes into the download, and what stays out."""

import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "game", ROOT / "training"
# A person's level may import any of the standard library but these.
LEFT_OUT_OF_PYTHON = {
    "_tkinter", "antigravity", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "readline", "test", "this",
    "tkinter", "turtle", "turtledemo", "venv", "curses", "_curses", "_curses_panel", "dbm", "_dbm", "_gdbm",
    "nis", "crypt", "_crypt", "distutils",
}  # fmt: skip
UNUSED_FILES = (
    "arcade/VERSION/*",  # Arcade's hook makes a folder of that file
    "*.dist-info/direct_url.json",  # names the builder's checkout
    "matplotlib/mpl-data/sample_data/*",
    "onnxruntime/capi/*onnxruntime.[ds]*",  # for programs in C; Python's module holds its own copy
    "PIL/_avif*",
    "torch/bin/protoc*",
    "torch/bin/*[tT]est*",
    "torch/include/*",
    "torch/lib/*test*",
    "torch/share/*",
    "torch/test/*",
    "*.lib",
    "*.pyi",
)
# Python needs these. Any other library of the builder's system might clash with the player's graphics driver.
SYSTEM_LIBRARIES = [
    f"lib{name}.so*" for name in ("bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl", "uuid", "z")
]


@cache
def distributions() -> dict[str, metadata.Distribution]:
    """All that the game and its trainer require, by name."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [Requirement("outlearn[train]")]
    while waiting:
        needed = waiting.pop()
        if (name := canonicalize_name(needed.name)) not in found:
            found[name] = metadata.distribution(name)
            for each in map(Requirement, found[name].requires or ()):
                extras = needed.extras or {""}
                if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in extras):
                    waiting.append(each)
    return found


def excluded_modules() -> list[str]:
    """Whatever else is installed, such as the tests' tools, would otherwise follow an optional import in."""
    strangers = [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and not distributions().keys() & set(map(canonicalize_name, owners))
    ]
    return [*strangers, *(LEFT_OUT_OF_PYTHON & sys.stdlib_module_names)]


def hidden_imports() -> list[str]:
    """Listed by their files, since importing them would need a display."""
    pyglet = Path(str(metadata.distribution("pyglet").locate_file("pyglet")))
    packages = SOURCES[0] / "outlearn", SOURCES[1] / "outlearn_training", pyglet
    modules = [
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        for package in packages
        for path in package.rglob("*.py")
    ]
    standard = [name for name in sys.stdlib_module_names - LEFT_OUT_OF_PYTHON if not name.startswith("_")]
    return sorted([*modules, *filter(find_spec, standard)])


def data_files() -> Iterator[tuple[str, str]]:
    """Each file's name in the download, and where it is now. The game's own lie as they do in a wheel."""
    folders = {
        "outlearn/assets": ROOT / "assets",
        "outlearn/models": ROOT / "models",
        "outlearn_training/recipes": SOURCES[1] / "outlearn_training" / "recipes",
    }
    for name, folder in folders.items():
        for path in folder.rglob("*"):
            if path.is_file() and path.suffix != ".pyc":
                yield str(name / path.relative_to(folder)), str(path)
    for distribution in distributions().values():
        for file in distribution.files or ():
            is_record = file.name == "METADATA" and len(file.parts) == 2
            if is_record or (file.name in ("VERSION", "version.txt") and len(file.parts) == 2):
                yield str(file), str(file.locate())


def is_used(name: str) -> bool:
    return not any(fnmatch(PurePath(name).as_posix(), pattern) for pattern in UNUSED_FILES)
