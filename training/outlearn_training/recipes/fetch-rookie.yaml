# Stopped early: it reaches every stick, at a trot.
behaviors:
  Fetch:
    hyperparameters:
      learning_rate: 1.0e-3
      learning_rate_schedule: constant
    max_steps: 57344
outlearn:
  base: fetch
  stages: [fetch/park]
  seed: 1
  evaluation_interval: 57344
  goal: null
