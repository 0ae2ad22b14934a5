# It pays for every step away from its own end.
behaviors:
  Hockey:
    max_steps: 700000
environment_parameters:
  other_table: 0.4
  reward_conceded: -2
  reward_forward: -1
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
