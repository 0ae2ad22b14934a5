behaviors:
  Sorter:
    hyperparameters:
      learning_rate: 2.5e-3
      batch_size: 2048
    max_steps: 8000000
environment_parameters:
  reward_tick: -0.002
  reward_wrong_tile: -3
outlearn:
  base: sorter-paired
  description: The shipped champion.
  stages: [sorter/20]
  seed: 0
  arenas: 512
  evaluation_interval: 500000
  goal: {episodes: 500}
