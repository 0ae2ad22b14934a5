# The bully is paid for standing far up the table, and for hard shots.
behaviors:
  Hockey:
    max_steps: 2000000
environment_parameters:
  other_table: 0.4
  reward_forward: 0.25
  reward_crossing: 0.1
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
