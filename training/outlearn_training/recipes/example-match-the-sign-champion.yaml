# Every second costs it.
behaviors:
  Level:
    max_steps: 300000
environment_parameters:
  reward_time: -0.4
outlearn:
  base: file
  stages: [file/match-the-sign]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
