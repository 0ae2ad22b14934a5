# It has had only a few seconds of practice.
behaviors:
  Hockey:
    max_steps: 150000
environment_parameters:
  other_table: 0.4
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
