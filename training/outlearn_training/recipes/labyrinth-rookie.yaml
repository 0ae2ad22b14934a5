behaviors:
  Labyrinth:
    max_steps: 700000
environment_parameters:
  reward_progress: 0.02
  reward_rush: -2.3
  reward_fell: -1.2
  reward_rim: 0
outlearn:
  base: labyrinth-plain
  description: Brief training in which hurrying is punished, so that it ambles.
  stages: [labyrinth/random]
  seed: 0
  evaluation_interval: 6000000  # beyond the last step, so that the last model is the one kept
  goal: {episodes: 100}
