# A short run of self-play.
behaviors:
  Level:
    max_steps: 80000
outlearn:
  base: file-duel
  stages: [file/sumo]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
