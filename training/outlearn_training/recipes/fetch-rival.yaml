# The rookie, a little later: it runs, and has begun to read the matrix.
behaviors:
  Fetch:
    max_steps: 90112
outlearn:
  base: fetch-rookie
  stages: [fetch/park]
  evaluation_interval: 90112
