"""A lesson behind the scenes: its run, the models that are worth showing, and the exam after it."""

from concurrent.futures import Future
from contextlib import suppress

from outlearn.campaign.medals import fresh_seed
from outlearn.coaching.lessons import lesson_config
from outlearn.coaching.pupil_exam import ExamResult, enter_agent
from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.players import Player, load_model
from outlearn.runs.folders import passing_run
from outlearn.runs.process import Trainer
from outlearn.scoring.tester import Tester

LOOK_SECONDS = 0.05
MOST_TRIES = 4  # before the last


class LessonProgress:
    def __init__(self, stage: Stage) -> None:
        self.config = lesson_config(stage, fresh_seed())
        self._stage, self._run = stage, passing_run("lesson")
        self._trainer = Trainer(self.config, self._run, resume=False)
        self._trainer.start()
        self._models: dict[int, bytes] = {}  # each that was the best so far, by its steps
        self._shown_steps, self._tries = -1, 0
        self._look_in = 0.0
        self._exam: Future[ExamResult] | None = None

    @property
    def failure(self) -> str:
        return self._trainer.failure

    @property
    def steps(self) -> int:
        return self._trainer.points[-1].steps if self._trainer.points else 0

    @property
    def is_trained(self) -> bool:
        return self._exam is not None

    @property
    def result(self) -> ExamResult | None:
        return self._exam.result() if self._exam and self._exam.done() else None

    def update(self, seconds: float) -> None:
        self._trainer.listen()
        self._look_in -= seconds
        if self.is_trained or self.failure or (self._look_in > 0 and not self._trainer.ending):
            return
        self._look_in = LOOK_SECONDS
        for path in self._run.milestone_model(0).parent.glob("*.onnx"):
            with suppress(OSError):  # a better one has replaced it
                if int(path.stem) not in self._models:
                    self._models[int(path.stem)] = path.read_bytes()
        if self._trainer.ending:
            tester = Tester(self._stage)
            self._exam = tester.submit(enter_agent, self._stage, self._run.as_model, tester)

    def next_model(self, is_hurried: bool) -> tuple[Player, int] | None:
        """The next that has not been shown, and its steps. In a hurry it is the best so far."""
        waiting = sorted(steps for steps in self._models if steps > self._shown_steps)
        if not waiting or (self._tries >= MOST_TRIES and not self.is_trained):
            return None
        # The tries that are left are spread over those that wait.
        skipped = (len(waiting) - 1) // max(MOST_TRIES + 1 - self._tries, 1) if self._tries else 0
        self._shown_steps = waiting[-1 if is_hurried else skipped]
        self._tries += 1
        return load_model("pupil", self._stage, self._models[self._shown_steps]), self._shown_steps

    def close(self) -> None:
        """An exam that has begun is finished, so that the lesson is not lost. The pupil keeps a copy."""

        def discard(_: object = None) -> None:
            with suppress(UserError):  # it then stays in My agents
                self._trainer.discard()

        if self._exam:
            self._exam.add_done_callback(discard)
        else:
            discard()
