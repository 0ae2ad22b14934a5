"""Air hockey's numbers, and its Spec."""

from gymnasium import spaces

from outlearn.sim import TICK_SECONDS, Event, Parameter, Reading, Spec
from outlearn.sim.duel import DECISION_TICKS, ENDINGS, POINT_EVENTS, duel_state, first_to, match_length

PUCK = 2  # its row in `bodies`

MALLET_SPEED = 1.8  # m/s
MALLET_RESPONSE = 0.25  # the share of the way to the wanted velocity that a tick covers
PUCK_SPEED, HOT_PUCK_SPEED = 2.8, 5.0  # m/s, at most; the second is in full overtime
HOT_PUCK_GAIN = 1.0  # the share of its speed that it then gains in a second
SHOVE_SPEED = 1.5  # m/s

HOME = (-0.8, 0.0)  # m, where a mallet waits for a serve
SERVE_X, SERVE_SPREAD = -0.48, (0.06, 0.3)  # m
PAUSE_TICKS = 28  # after a point, while the mallets go home
HOLD_SECONDS = 6.0  # for which the puck may stay in one half
MATCH_SECONDS = 240
SCORE = first_to(5)
BUMPER_LOW, BUMPER_HIGH = (0.0, 0.14), (0.22, 0.36)  # m, of the one in the far half; the other is opposite

SPEC = Spec(
    seats=2,
    observations=(
        *(Reading(f"mallet_{axis}", "m") for axis in "xy"),
        *(Reading(f"mallet_speed_{axis}", "m/s") for axis in "xy"),
        *(Reading(f"opponent_{axis}", "m") for axis in "xy"),
        *(Reading(f"opponent_speed_{axis}", "m/s") for axis in "xy"),
        *(Reading(f"puck_{axis}", "m") for axis in "xy"),
        *(Reading(f"puck_speed_{axis}", "m/s") for axis in "xy"),
        *(Reading(f"to_puck_{axis}") for axis in "xy"),
        Reading("puck_nearness"),
        Reading("passing_gap", "m"),
        Reading("overtime"),
        Reading("hold_clock"),
        *(Reading(f"bumper_{axis}", "m") for axis in "xy"),
    ),
    action_space=spaces.MultiDiscrete([3, 3]),
    action_names=("neither", "right", "left", "level", "up", "down"),
    decision_period=DECISION_TICKS,
    max_ticks=round(MATCH_SECONDS / TICK_SECONDS),
    state_fields=(
        *duel_state(bodies=3, glimpsed=9, action_shape=(2,)),
        ("clock", "i2"),  # ticks since the serve; negative in the pause before it
        ("held", "i2"),  # ticks for which the puck has been in this seat's half or, if negative, in the other
        ("shot", "i1"),  # 1 if this seat touched the puck last, 2 once it has also met a rail, and else 0
        ("last_point", "i1"),  # 1 if this seat won it, and -1 if not; twice that if it was for holding
        ("bumper", "f4", 2),  # the one in the far half; zero with none
    ),
    events=(
        *POINT_EVENTS,
        Event("touch", 0, "Each m/s by which its mallet changes the puck's velocity.", "hitting the puck"),
        Event("crossing", 0, "Each m/s at which it sends the puck over the centre line.", "hard shots"),
        Event("approach", 0, "Each metre that it moves towards a puck in its half.", "going for the puck"),
        Event("bank_shot", 0, "Each m/s of a shot that is on target by way of a rail.", "bank shots"),
        Event("bank_goal", 0, "A goal from a shot of its own that came off a rail.", "goals off a rail"),
        Event(
            "forward", 0, "Each second, by how far it is from its own end, from 0 to 1.", "pressing forward"
        ),
        Event("possession", 0, "Each second with the puck in its half.", "having the puck"),
        Event("knock", 0, "Each m/s by which anything else changes the puck's velocity.", "other knocks"),
    ),
    endings=ENDINGS,
    settings=(
        Parameter(
            "puck_drag", 0.15, 0, 1, "per s", "The share of its speed that the puck loses in a second."
        ),
        match_length(SCORE),
        Parameter(
            "other_table",
            0,
            0,
            1,
            "",
            "The share of practice on the other stage's table, with bumpers or without.",
            training_only=True,
            title="mixed practice",
        ),
    ),
    score=SCORE,
)
