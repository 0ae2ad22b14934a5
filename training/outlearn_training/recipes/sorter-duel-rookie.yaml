# Speed costs it, and it does not mind losing a tile.
behaviors:
  SorterDuel:
    max_steps: 200000
environment_parameters:
  reward_scored: 0.3
  reward_conceded: 0
  reward_approach: 0.02
  reward_haste: -0.015
  reward_wrong_tile: -0.3
outlearn:
  base: sorter-duel
  stages: [sorter/duel]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
