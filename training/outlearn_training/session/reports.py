"""A run's points, in order, each held back until the tests up to it have their verdicts."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from outlearn.runs.folders import Measured, Point
from outlearn.scoring.judge import Judge
from outlearn.scoring.tester import Tester


@dataclass
class Report:
    point: Point
    best_model: bytes | None = None  # the model that was tested here, if it is the best so far
    ends_run: bool = False


class ReportQueue:
    """Each verdict depends only on those before it, and never on how long a test took."""

    def __init__(self, judge: Judge, tester: Tester, best: Measured | None) -> None:
        self.test_seconds = 0.0  # that the latest test took
        self._judge, self._tester = judge, tester
        self._waiting: deque[tuple[Report, Future[None] | None]] = deque()
        # Only the tester's thread uses these, which may be ahead of the reports taken so far.
        self._best, self._is_decided = best, False

    def add(self, point: Point) -> None:
        self._waiting.append((Report(point), None))

    def add_test(self, point: Point, model: bytes, may_end_run: bool) -> None:
        report = Report(point)
        self._waiting.append((report, self._tester.submit(self._test, report, model, may_end_run)))

    def take(self, waiting_up_to: float) -> Iterator[Report]:
        """Those that are ready. It waits for the tests of models of up to this many steps."""
        while self._waiting:
            report, test = self._waiting[0]
            if test:
                if not test.done() and report.point.steps > waiting_up_to:
                    return
                test.result()
            self._waiting.popleft()
            yield report

    def _test(self, report: Report, model: bytes, may_end_run: bool) -> None:
        if self._is_decided:
            return
        began, point = time.monotonic(), report.point
        point.evaluation = measured = self._judge.measure(model, point.steps, point.train_seconds, self._best)
        if self._judge.is_better(measured, self._best):
            self._best, report.best_model = measured, model
        self._is_decided = report.ends_run = may_end_run and self._judge.meets_goal(measured)
        self.test_seconds = time.monotonic() - began
