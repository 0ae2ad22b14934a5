# Stopped early: it reaches every stick, at a trot.
behaviors:
  Fetch:
    hyperparameters:
      learning_rate: 1.0e-3
      learning_rate_schedule: constant
    max_steps: 65536
outlearn:
  base: fetch-plain
  stages: [fetch/park]
  seed: 1
  evaluation_interval: 65536
  goal: null
