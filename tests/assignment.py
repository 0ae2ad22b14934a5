"""A teacher's puzzle that trains in a fraction of a second."""

ASSIGNMENT = """\
environment_parameters:
  reward_tick: -5
  reward_points: 2
puzzle:
  title: Devoir de Zoë
  story: It throws the pole down.
  lesson: It wanted the round to end.
  stage: cartpole/classic
  controls:
    reward_tick: [-5, -1, 0, 1]
  budget: {steps: 50000}
  pass_mark: {success_rate: 0.5, rounds: 10}
  stars: {measure: steps, two: 50000, three: 1000}
  hints: [Is staying up good for it?, Pay it for time.]
  solution: {reward_tick: 1}
"""


def write_assignment(folder, changes=(), name="devoir.yaml"):
    text = ASSIGNMENT
    for old, new in dict(changes).items():
        assert old in text
        text = text.replace(old, new)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name
