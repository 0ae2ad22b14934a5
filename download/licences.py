"""Gathers the licences of all that the download holds."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from download import contents

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|\bofl\b", re.IGNORECASE)
FONTS = "The Liberation fonts, which come with Arcade: SIL Open Font License 1.1, as each file states"
BOOTLOADER = "Of PyInstaller, only its start-up code is here, under the exception that its licence makes"
NOT_TEXT = (".py", ".pyc", ".pyi", ".h")


def write_licences(folder: Path, libraries: Path, names: Iterable[str]) -> None:
    """A folder for each part, and a list of the parts. `libraries` holds the system's libraries."""
    lines = [f"Python {sys.version.split()[0]}: PSF-2.0", FONTS, BOOTLOADER]
    for base in sysconfig.get_path("stdlib"), sys.base_prefix:
        for file in Path(base).glob("LICENSE*.txt"):
            _copy(file, folder / "python" / file.name)
    for name in sorted(names):
        distribution = metadata.distribution(name)
        lines.append(f"{name} {distribution.version}: {_stated_licence(distribution)}")
        for number, file in enumerate(_licence_files(distribution), 1):
            _copy(file, folder / name / f"{number}-{file.name}")
        if "\n" in (text := "".join(distribution.metadata.get_all("License", []))):  # Arcade's is only there
            (folder / name).mkdir(parents=True, exist_ok=True)
            (folder / name / "LICENSE.txt").write_text(text, encoding="utf-8")
    for package, file in _debian_copyrights(libraries):
        lines.append(f"{package}, from the system that built this: see its folder")
        _copy(file, folder / package / file.name)
    (folder / "CONTENTS.txt").write_text("\n".join([*lines, ""]), encoding="utf-8")


def _stated_licence(distribution: metadata.Distribution) -> str:
    facts = distribution.metadata
    classes = [
        each.rpartition(":: ")[2] for each in facts.get_all("Classifier", []) if each.startswith("License")
    ]
    stated = facts.get_all("License-Expression") or classes or facts.get_all("License") or ["see its folder"]
    return ", ".join(each.strip().splitlines()[0] for each in stated if each.strip())


def _licence_files(distribution: metadata.Distribution) -> Iterator[Path]:
    for file in distribution.files or ():
        if LICENCE_FILE.search(file.name) and file.suffix not in NOT_TEXT:
            yield Path(file.locate())


def _debian_copyrights(libraries: Path) -> Iterator[tuple[str, Path]]:
    names = [f"*/{path.name}" for pattern in contents.SYSTEM_LIBRARIES for path in libraries.glob(pattern)]
    if names and shutil.which("dpkg"):
        owners = subprocess.run(["dpkg", "-S", *names], capture_output=True, text=True).stdout
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (file := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, file


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
