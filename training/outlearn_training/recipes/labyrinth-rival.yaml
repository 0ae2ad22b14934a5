environment_parameters:
  reward_rush: -0.3
  reward_fell: -4
behaviors:
  Labyrinth:
    max_steps: 1500000
outlearn:
  base: labyrinth
  description: A minute's training in which hurrying costs a little.
  stages: [labyrinth/random]
  seed: 0
  evaluation_interval: 1500000
  goal: {episodes: 100}
