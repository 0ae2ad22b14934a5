"""Shows a moment of a match again, slowly, and then goes on from where the match stood."""

from outlearn.ui.scenes.runner import SceneRunner

PACE = 0.6


class Replays:
    """The runner only shows ticks that have been played, so a replay never changes the match."""

    def __init__(self, runner: SceneRunner) -> None:
        self._runner = runner
        self._replayed_at = -1

    @property
    def is_showing(self) -> bool:
        return self._runner.ticks < self._runner.participants[0].episode.ticks

    @property
    def pace(self) -> float:
        return PACE if self.is_showing else 1.0

    def after_tick(self) -> None:
        runner, episode = self._runner, self._runner.participants[0].episode
        if self.is_showing or episode.outcome or runner.scene.options.reduced_motion:
            return
        if runner.ticks == self._replayed_at:
            self._replayed_at = -1
        elif ticks := runner.scene.replay_ticks(episode.states[-1]):
            self._replayed_at = runner.ticks
            runner.jump(max(runner.ticks - ticks, 0))

    def skip(self) -> None:
        if self.is_showing:
            self._runner.jump(self._runner.participants[0].episode.ticks)
