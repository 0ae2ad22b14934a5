# A short run of the usual recipe.
behaviors:
  Level:
    max_steps: 80000
outlearn:
  base: file
  stages: [file/hill-car]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
