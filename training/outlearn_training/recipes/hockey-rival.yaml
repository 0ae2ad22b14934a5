# Once it can hit, it is paid for hard shots and for standing far up the table.
behaviors:
  Hockey:
    max_steps: 4500000
environment_parameters:
  other_table: 0.7
  reward_crossing: 0.08
  reward_forward:
    curriculum:
      - {name: learns to hit, value: 0, completion_criteria: {measure: progress, threshold: 0.2}}
      - {name: presses, value: 0.2}
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
