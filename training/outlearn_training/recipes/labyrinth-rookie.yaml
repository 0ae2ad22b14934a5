environment_parameters:
  reward_rush: -0.8
  reward_fell: -1.5
  reward_rim: 0
behaviors:
  Labyrinth:
    max_steps: 500000
outlearn:
  base: labyrinth
  description: Brief training in which hurrying is punished, so that it ambles.
  stages: [labyrinth/random]
  seed: 0
  evaluation_interval: 500000
  goal: {episodes: 100}
