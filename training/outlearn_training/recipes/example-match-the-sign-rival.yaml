# It is in no hurry.
behaviors:
  Level:
    max_steps: 90000
environment_parameters:
  reward_time: 0
outlearn:
  base: file
  stages: [file/match-the-sign]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
