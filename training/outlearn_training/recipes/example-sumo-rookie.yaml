# It has had only a few seconds of practice.
behaviors:
  Level:
    max_steps: 12000
outlearn:
  base: file-duel
  stages: [file/sumo]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
