# It has had little practice.
behaviors:
  Level:
    max_steps: 56000
outlearn:
  base: file
  stages: [file/match-the-sign]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
