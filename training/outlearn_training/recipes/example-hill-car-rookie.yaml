# It fears a crash, and time is nothing to it.
behaviors:
  Level:
    max_steps: 30000
environment_parameters:
  reward_time: 0
  reward_distance: 0.03
outlearn:
  base: file
  stages: [file/hill-car]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
