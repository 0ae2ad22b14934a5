"""The lab's front door: both labs running live, above a list of ways into each."""

from arcade import key

from outlearn.lab.pace import Pace, Speed
from outlearn.lab.process import MACHINE, TWO_STATES, WEATHER, Sample
from outlearn.lab.stories import STORIES, Story
from outlearn.sim import markov
from outlearn.ui import theme
from outlearn.ui.graphics.layout import CONTENT
from outlearn.ui.screens.base import Screen
from outlearn.ui.screens.lab.board import BoardView, GridBoard
from outlearn.ui.screens.lab.graph import STEP_SECONDS, ChainGraph
from outlearn.ui.screens.lab.grid_screen import GridScreen
from outlearn.ui.screens.lab.markov_screen import EXPLANATIONS, MarkovScreen, Topic
from outlearn.ui.widgets import Column, Label, Panel, ScrollList
from outlearn.ui.widgets.lists import Cell
from outlearn.ui.window import GameWindow

COLUMNS = Column(), Column(align="right")
ROW_HEIGHT = 36
PREVIEW_SPEED = Speed("", 240)
# What each topic adds, and the example with which it opens.
TOPICS = {
    Topic.CHAIN: ("Where it settles", TWO_STATES),
    Topic.REWARDS: ("What each state is worth", WEATHER),
    Topic.DECISIONS: ("The best policy", MACHINE),
    Topic.HIDDEN: ("The filter and Viterbi", WEATHER),
}


def _story_cells(story: Story) -> list[Cell]:
    return [story.title, (story.gist, theme.MUTED)]


def _topic_cells(topic: Topic) -> list[Cell]:
    return [topic.value, (TOPICS[topic][0], theme.MUTED)]


class LabScreen(Screen):
    def __init__(self, window: GameWindow) -> None:
        super().__init__(window, "Learning lab", "Everything here is computed live, by real learners")
        arrows = key.UP, key.DOWN, key.LEFT, key.RIGHT
        self.set_hints((arrows, "Move"), (key.ENTER, "Open"), (key.ESCAPE, "Back"))
        left, right = (self.add(Panel(side)).rect for side in CONTENT.columns(2))

        preview, stories = left.split_top(-(len(STORIES) * ROW_HEIGHT + 12), 0)
        board, words = preview.inset(theme.GAP, 14).split_left(360)
        title, words = words.split_top(34, 4)
        self.add(Label(title, "Grid world", theme.HEADING, theme.AI))
        self._watch = self.add(Label(words, "", theme.SMALL, theme.MUTED, wrap=True))
        board = board._replace(height=252)
        self.board = GridBoard(self.ui, board, STORIES[0].learner(0), BoardView.POLICY, numbered=False)
        self.stories = self.add(ScrollList(stories, STORIES, _story_cells, COLUMNS, row_height=ROW_HEIGHT))
        self.stories.on_select = self._preview_story
        self.stories.on_activate = lambda story: window.push(GridScreen(window, story))

        preview, topics = right.split_top(-(len(Topic) * ROW_HEIGHT + 12), 0)
        title, preview = preview.inset(theme.GAP, 14).split_top(34, 4)
        words, graph = preview.split_top(44, 4)
        self.add(Label(title, "Markov lab", theme.HEADING, theme.YOU))
        self._explanation = self.add(Label(words, "", theme.SMALL, theme.MUTED, wrap=True))
        self.graph = ChainGraph(self.ui, graph.inset(20, 0))
        self.topics = self.add(ScrollList(topics, [*Topic], _topic_cells, COLUMNS, row_height=ROW_HEIGHT))
        self.topics.on_select = self._preview_topic
        self.topics.on_activate = lambda topic: window.push(MarkovScreen(window, topic, TOPICS[topic][1]))
        self._preview_story(STORIES[0])
        self._preview_topic(Topic.CHAIN)

    def _preview_story(self, story: Story) -> None:
        self._watch.text = story.watch
        self._pace = Pace(story.learner(0), PREVIEW_SPEED, running=not self.window.settings.reduced_motion)
        self.board.learner = self._pace.learner
        self.board.update(0.0, everything=True)

    def _preview_topic(self, topic: Topic) -> None:
        example = TOPICS[topic][1]
        matrix = example.matrices[0]
        shares = markov.normalised(markov.stationary(example.start, matrix))
        self._explanation.text = EXPLANATIONS[topic]
        self.graph.show(example.states, matrix)
        self.graph.annotate([f"{share:.0%}" for share in shares], shares)
        self._sample, self._clock = Sample(example.start, matrix, example.emissions, 0), 0.0

    def update(self, seconds: float) -> None:
        self._pace.advance(seconds)
        self.board.update(seconds)
        if self._pace.running:
            self._clock += seconds
        if self._clock >= STEP_SECONDS:
            self._clock = 0.0
            self._sample.step()
        self.graph.move_token(self._sample.states, self._clock)
