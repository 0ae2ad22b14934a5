"""Makes the stage cards and the manual's pictures: `python -m tests.ui.make_pictures [cards|docs|icon]`."""

import sys

from PIL import Image, ImageDraw

from outlearn import paths
from outlearn.cli import main
from outlearn.levels import all_stages
from outlearn.ui import theme

RACE = "--model champion --model rival --model rookie"
MANUAL = {
    "clip.gif": f"cartpole/targets {RACE} --start 1 --seconds 6",
    "cartpole.png": f"cartpole/swingup {RACE} --size 960x540",
    "sorter.png": f"sorter/20 {RACE} --start 9.3 --size 960x540",
    "fetch.png": f"fetch/park {RACE} --size 960x540",
    "hockey.png": "hockey/bumpers --model champion --model banker --start 4 --size 960x540",
    "sorter-duel.png": "sorter/duel --model champion --model rival --start 6 --size 960x540",
    "hill-car.png": f"file/hill-car {RACE} --start 5 --size 960x540",
    "inspector.png": "sorter/10 --model champion --inspect --start 5.5",
    "labyrinth.png": f"labyrinth/08 {RACE} --start 6.4 --size 960x540",
}


def commands(kinds):
    if "cards" in kinds:
        for stage in all_stages():
            out = f"assets/cards/{stage.level}-{stage.name}.jpg"
            players = "champion --model rival --start 4" if stage.spec.is_duel else "scripted"
            yield f"{stage.id} --model {players} --size 480x270 --out {out}"
        yield "file/hidden-door --start 0.3 --size 480x270 --out assets/cards/file-hidden-door.jpg"
    if "docs" in kinds:
        for name, arguments in MANUAL.items():
            yield f"{arguments} --out docs/images/{name}"


def draw_icon():
    """A cart-pole, drawn large and then shrunk to smooth its edges."""
    pen = ImageDraw.Draw(picture := Image.new("RGBA", (1024, 1024)))
    pen.rounded_rectangle((32, 32, 992, 992), 210, theme.PANEL)
    pen.line((470, 690, 640, 240), theme.AI, 84)
    pen.circle((640, 240), 104, theme.AI)
    pen.rounded_rectangle((220, 630, 720, 810), 56, theme.YOU)
    for x in 340, 600:
        pen.circle((x, 815), 78, theme.TEXT, theme.PANEL, 20)
    picture.resize((256, 256), Image.Resampling.LANCZOS).save(paths.ICON, optimize=True)


if __name__ == "__main__":
    if "icon" in sys.argv:
        draw_icon()
    for command in commands(sys.argv[1:] or ("cards", "docs")):
        print("outlearn render", command)
        if status := main(["render", *command.split()]):
            sys.exit(status)
