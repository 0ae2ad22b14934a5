"""Reward stories: boards and settings in which a learner does something worth explaining."""

from dataclasses import dataclass

from outlearn.lab.grid import Grid, Rewards
from outlearn.lab.learners import Algorithm, Learner, LearnerSettings, Ties


@dataclass(frozen=True)
class Story:
    name: str  # under which the person's own board for it is stored
    title: str
    gist: str
    watch: str  # two sentences on what to watch for
    grid: Grid
    rewards: Rewards
    settings: LearnerSettings
    budget: int  # the episodes within which it happens

    def learner(self, seed: int) -> Learner:
        return Learner(self.grid, self.rewards, self.settings, seed)


ROOMS = Grid.drawn("""
    ..........
    .S..#.....
    ....#..#..
    .......#..
    ..##...#F.
    ..........
    .....#....
""")
TRAP_FIELD = Grid.drawn("""
    ...#..x...
    ......#.x.
    S..#......
    ...#x.#.x.
    ..x...x...
    .#..x...#.
    x..x..x..F
""")
CLIFF = Grid.drawn("""
    ##########
    ..........
    ..........
    ..........
    SxxxxxxxxF
    ##########
    ##########
""")
MAZE = Grid.drawn("""
    S.#.....#F
    ..#.###.#.
    ..#...#...
    ..###.##.#
    ......#...
    .###.##.#.
    ........#.
""")

WANDERING = LearnerSettings(exploration=0.3, discount=0.99, move_limit=2000)
# With ties broken at random, a learner that has learned nothing wanders into traps and never loiters.
WARY = LearnerSettings(exploration=0.05, discount=0.99, ties=Ties.FIRST, move_limit=100)

NO_HURRY = Story(
    "no-hurry",
    "No reason to hurry",
    "No rewards, so no learning",
    "Every reward is zero, so no value ever changes, and its choices are as aimless as its 30% of random "
    "moves. It stumbles on the exit again and again, and never gets any quicker.",
    ROOMS,
    Rewards(),
    WANDERING,
    budget=200,
)
SHORTEST_WAY = Story(
    "step-cost",
    "Every step costs",
    "It learns the shortest way",
    "Each move costs a little, and only reaching the flag stops the bill. "
    "Watch the arrows line up, from the flag backwards, along the shortest way.",
    ROOMS,
    Rewards(step=-0.1),
    WANDERING,
    budget=300,
)
GIVING_UP = Story(
    "giving-up",
    "Giving up",
    "A step cost and traps",
    "The long walk to the exit costs more than its prize and a trap's penalty together. "
    "So it learns to jump into the nearest trap, and the exact answer agrees.",
    TRAP_FIELD,
    Rewards(step=-0.3, trap=-1.0, finish=1.0),
    WARY,
    budget=400,
)
LOITERING = Story(
    "loitering",
    "Playing it safe",
    "Traps, no step cost",
    "Traps hurt and waiting is free, so nothing pushes it to go and find the prize. "
    "It loiters near the start until time runs out, though the exact answer would finish.",
    TRAP_FIELD,
    Rewards(trap=-1.0, finish=1.0),
    WARY,
    budget=400,
)
CURIOSITY = Story(
    "curiosity",
    "Curiosity pays",
    "A bonus for new cells",
    "A bonus for each cell new to the episode refunds most of the step cost, so it explores, "
    "finishes, then shortens its way. The exact answer leaves the bonus out, and still jumps into a trap.",
    TRAP_FIELD,
    Rewards(step=-0.3, trap=-1.0, finish=1.0, new_cell=0.25),
    WARY,
    budget=400,
)
CLIFF_EDGE = Story(
    "cliff",
    "The cliff edge",
    "Q-learning against SARSA",
    "Q-learning learns the path along the edge, and its random moves keep pushing it over. "
    "Switch to SARSA, which allows for its own slips: it keeps back from the edge and falls less.",
    CLIFF,
    Rewards(step=-0.05, trap=-2.0),
    LearnerSettings(learning_rate=0.3, discount=0.99),
    budget=500,
)
DAYDREAMS = Story(
    "daydreams",
    "Learning by daydream",
    "Dyna-Q plans ahead",
    "After each real move, Dyna-Q replays ten remembered ones, so the prize spreads back in a few episodes. "
    "Switch to Q-learning, and it creeps back by one cell an episode.",
    MAZE,
    Rewards(finish=1.0),
    LearnerSettings(Algorithm.DYNA_Q, move_limit=2000),
    budget=10,
)

STORIES = (SHORTEST_WAY, NO_HURRY, GIVING_UP, LOITERING, CURIOSITY, CLIFF_EDGE, DAYDREAMS)
