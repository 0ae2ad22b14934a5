# Every second costs it.
behaviors:
  Level:
    hyperparameters:
      learning_rate: 2.0e-3
      beta: 0.01
      batch_size: 1024
    max_steps: 1200000
environment_parameters:
  reward_time: -0.6
  reward_wrecked: -6
outlearn:
  base: file
  stages: [file/moon-lander]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
