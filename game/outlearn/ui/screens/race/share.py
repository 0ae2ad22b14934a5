"""Saving a round for other people: as a challenge to race, or as a clip to watch."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from outlearn.campaign.race import Verdict
from outlearn.campaign.sharing import save_challenge, shared_path
from outlearn.files import write_atomically
from outlearn.levels import Stage
from outlearn.sim import TICK_SECONDS
from outlearn.ui.scenes.runner import Participant
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.sharing import announce_saved
from outlearn.ui.widgets import ProgressBar

CLIP_SIZE = 512, 288
CLIP_SECONDS = 10.0  # at most, up to the end of the person's round
DRAWING_SHARE = 0.7  # of the wait for a clip


def offer_sharing(screen: Screen, stage: Stage, verdict: Verdict, shown: Sequence[Participant]) -> None:
    def challenge() -> None:
        path = save_challenge(stage, verdict.attempt, verdict.game_speed)
        announce_saved(screen, "Challenge saved", path, "Send it to a friend, who drops it on the game.")

    def clip() -> None:
        bar = ProgressBar(screen.open_dialog("Making your clip…", 560, 130)._replace(height=12))
        screen.top_layer.add(bar)
        screen.window.tasks.add(_save_clip(screen, stage, shown, bar))

    message, answers = "A clip is for watching.", {"Save a clip": clip, "Cancel": None}
    if not stage.spec.is_duel:  # a ghost cannot hit back
        message = f"A challenge holds your ghost and this very round, for a friend to race. {message}"
        answers = {"Save a challenge": challenge, **answers}
    screen.ask("Share this round", message, answers)


def _save_clip(
    screen: Screen, stage: Stage, shown: Sequence[Participant], bar: ProgressBar
) -> Iterator[None]:
    """A picture at each step, so that the window goes on. Closing the dialog gives it up."""
    from outlearn.ui.export.clips import ENDING_TICKS, RunFrames, clip_ticks, encode_clip

    dialog, last = screen.dialog, shown[0].episode.ticks + ENDING_TICKS
    frames = RunFrames(stage, shown, CLIP_SIZE, flat=screen.window.settings.flat_view)
    first = max(last - round(CLIP_SECONDS / TICK_SECONDS), 0)
    frames.skip_to(first)
    ticks, pictures = clip_ticks(frames, first, (last - first) * TICK_SECONDS), []
    for tick in ticks:
        pictures.append(frames.frame(tick))
        bar.value = DRAWING_SHARE * len(pictures) / len(ticks)
        yield
        if screen.dialog is not dialog:
            return
    with ThreadPoolExecutor(1) as thread:
        encoding = thread.submit(encode_clip, pictures)
        while not wait([encoding], timeout=0.002).done:
            yield
    if screen.dialog is dialog:
        screen.dialog = None
        path = shared_path(stage, stage.title, ".gif")
        write_atomically(path, encoding.result())
        announce_saved(screen, "Clip saved", path, "It plays in any browser or chat.")
