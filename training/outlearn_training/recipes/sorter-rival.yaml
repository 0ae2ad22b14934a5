behaviors:
  Sorter:
    max_steps: 3000000
environment_parameters:
  reward_wall_hit: -0.015
  reward_wrong_tile: -3
  reward_tick: -0.001
outlearn:
  base: sorter-paired
  description: The shipped rival, taught to brake before a tile.
  stages: [sorter/20]
  seed: 0
  goal: {success_rate: 0.99}
