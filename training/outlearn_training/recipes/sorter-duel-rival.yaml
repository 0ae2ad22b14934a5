# A short run of self-play.
behaviors:
  SorterDuel:
    max_steps: 600000
outlearn:
  base: sorter-duel
  stages: [sorter/duel]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
