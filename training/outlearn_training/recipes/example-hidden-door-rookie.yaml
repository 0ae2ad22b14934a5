# It has no memory, so it can only guess.
behaviors:
  Level:
    max_steps: 40000
outlearn:
  base: file
  stages: [file/hidden-door]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
