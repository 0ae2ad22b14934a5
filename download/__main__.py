"""`python -m download`, which `run.py build` runs. It writes dist/Outlearn and an archive of that."""

import platform
import shutil
import sys
import tarfile
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__

from download.contents import ROOT, distributions
from download.licences import write_licences

DIST, WORK = ROOT / "dist", ROOT / ".setup" / "build"
FOLDER = DIST / "Outlearn"
MOST_MEGABYTES = 300
XZ_PRESET = 2  # higher ones take minutes longer


def main() -> None:
    if "+cpu" not in metadata.version("torch") and sys.platform == "linux":
        sys.exit("This torch brings several GB of CUDA. Delete .venv, and build with PyTorch's CPU build.")
    spec = ROOT / "download" / "outlearn.spec"
    places = f"--distpath={DIST}", f"--workpath={WORK}"
    PyInstaller.__main__.run([str(spec), "--noconfirm", "--log-level=ERROR", *places])
    write_licences(
        FOLDER / "licences", FOLDER / "_internal", {*distributions(), "pyinstaller"} - {"outlearn"}
    )
    shutil.copytree(ROOT / "docs", FOLDER / "manual")
    shutil.copytree(
        ROOT / "assets" / "levels", FOLDER / "assets" / "levels", ignore=lambda *_: ["__pycache__"]
    )
    archive = _pack()
    megabytes = archive.stat().st_size / 1e6
    print(f"Made {archive}, of {megabytes:.0f} MB.")
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"That is over the limit of {MOST_MEGABYTES} MB. See UNUSED_FILES in download/contents.py.")


def _pack() -> Path:
    """A zip for Windows, which opens nothing else. Elsewhere links and permissions must survive."""
    system = platform.system().replace("Darwin", "macOS")
    name = f"Outlearn-{metadata.version('outlearn')}-{system}-{platform.machine()}"
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(DIST / name), "zip", DIST, FOLDER.name))
    with tarfile.open(path := DIST / f"{name}.tar.xz", "w:xz", preset=XZ_PRESET) as archive:
        archive.add(FOLDER, FOLDER.name)
    return path


if __name__ == "__main__":
    main()
