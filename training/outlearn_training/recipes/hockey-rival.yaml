# It is paid for hard shots, and a little for standing far up the table.
behaviors:
  Hockey:
    max_steps: 1500000
environment_parameters:
  other_table: 0.4
  reward_forward: 0.06
  reward_crossing: 0.08
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
