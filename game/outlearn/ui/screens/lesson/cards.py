"""What lies over a lesson: the pupil's corner, and the card at the end."""

from outlearn.coaching.pupil_exam import ExamResult, exam_words, next_pupil_task
from outlearn.levels import Stage
from outlearn.players.pupil import Pupil
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import Rect
from outlearn.ui.widgets import Widget
from outlearn.ui.widgets.faces import Mood, paint_face, pupil_color
from outlearn.ui.widgets.hud import BAR_TOP, EDGE, STANDINGS_WIDTH
from outlearn.ui.widgets.marks import paint_bar
from outlearn.ui.widgets.medals import paint_medal_row

CORNER = Rect(theme.WIDTH - EDGE - STANDINGS_WIDTH, BAR_TOP, STANDINGS_WIDTH, 78)
REPORT = Rect.around(theme.WIDTH / 2, 520, 760, 250)


class PupilCorner(Widget):
    """Its face, and how far its practice has got."""

    def __init__(self, pupil: Pupil) -> None:
        super().__init__(CORNER)
        self._pupil = pupil
        self.mood, self.words, self.share = Mood.CALM, "", 0.0

    def paint(self, painter: Painter) -> None:
        painter.box(self.rect, theme.GLASS, theme.RADIUS)
        face, words = self.rect.inset(12, 10).split_left(56, 10)
        paint_face(painter, face.center[0], face.center[1] + 4, 24, self._pupil, self.mood)
        name, rest = words.split_top(24, 0)
        doing, bar = rest.split_top(-6, 4)
        painter.text(name, self._pupil.name, theme.STRONG, pupil_color(self._pupil))
        painter.text(doing, self.words, theme.SMALL, theme.MUTED)
        paint_bar(painter, bar, self.share, pupil_color(self._pupil), theme.LINE)


class ExamCard(Widget):
    """Its lowest row is left for buttons."""

    def __init__(self, pupil: Pupil, stage: Stage, result: ExamResult) -> None:
        super().__init__(REPORT)
        self._pupil, self._stage, self._result = pupil, stage, result
        self._above, self.button_row = REPORT.inset(24, 20).split_top(-52, 12)

    @property
    def headline(self) -> str:
        name, result = self._pupil.name, self._result
        if result.is_new_medal:
            return f"{name} wins {result.medal}!"
        return f"{name} is getting better" if result.is_kept else f"{name} keeps its earlier way"

    def paint(self, painter: Painter) -> None:
        result = self._result
        medals = max(result.record.medals, result.medals_before)
        painter.box(self.rect, theme.PANEL, theme.RADIUS)
        painter.box(self.rect, pupil_color(self._pupil), theme.RADIUS, outline=2)
        left, right = self._above.split_left(130, 20)
        mood = Mood.GLAD if result.is_kept else Mood.CALM
        paint_face(painter, left.center[0], left.y + 60, 42, self._pupil, mood)
        paint_medal_row(painter, left.center[0] - 59, left.bottom - 16, 13, medals)
        heading, rest = right.split_top(46, 6)
        painter.text(heading, self.headline, theme.TITLE, pupil_color(self._pupil))
        facts, task = rest.split_top(-24, 2)
        painter.paragraph(facts, exam_words(self._stage, result.record))
        painter.text(task, f"{next_pupil_task(self._stage, medals)}.", theme.BODY, theme.MUTED)
