# PyInstaller runs this, with its own classes in scope. `python3 run.py build` is the way in.
import sys

from download import contents

found = Analysis(
    [str(contents.ROOT / "download" / "launcher.py")],
    pathex=[str(folder) for folder in contents.SOURCES],
    hiddenimports=contents.hidden_imports(),
    excludes=contents.excluded_modules(),
    hooksconfig={"matplotlib": {"backends": "Agg"}},
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.SYSTEM_LIBRARIES)
files = [entry for entry in (*found.binaries, *found.datas) if contents.is_used(entry[0])]
files += [(name, source, "DATA") for name, source in contents.data_files()]

# On Windows a program either has a console or has none, so the window and the commands get one each.
consoles = {"Play Outlearn": False, "outlearn": True} if sys.platform == "win32" else {"outlearn": True}
modules, icon = PYZ(found.pure), str(contents.ROOT / "assets" / "icon.png")
programs = [
    EXE(modules, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon, upx=False)
    for name, console in consoles.items()
]
COLLECT(*programs, files, name="Outlearn", upx=False)
