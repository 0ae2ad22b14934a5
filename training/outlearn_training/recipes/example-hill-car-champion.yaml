# Every second costs it.
behaviors:
  Level:
    hyperparameters:
      learning_rate: 2.0e-3
      beta: 0.01
      batch_size: 1024
    max_steps: 1000000
environment_parameters:
  reward_time: -0.5
  reward_flipped: -6
outlearn:
  base: file
  stages: [file/hill-car]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
