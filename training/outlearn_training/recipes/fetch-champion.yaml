behaviors:
  Fetch:
    hyperparameters:
      batch_size: 2048
      learning_rate: 1.5e-3
    max_steps: 8000000
    time_horizon: 32
outlearn:
  base: fetch
  stages: [fetch/fog]
  seed: 1
  evaluation_interval: 1000000
  goal: null
