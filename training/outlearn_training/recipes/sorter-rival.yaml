behaviors:
  Sorter:
    max_steps: 2500000
environment_parameters:
  reward_wall_hit: -0.015
outlearn:
  base: sorter
  description: The shipped rival, taught to brake before a tile.
  stages: [sorter/20]
  seed: 0
  goal: {success_rate: 0.98}
