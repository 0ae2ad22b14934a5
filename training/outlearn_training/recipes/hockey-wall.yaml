# It pays for every step away from its own end.
behaviors:
  Hockey:
    max_steps: 400000
environment_parameters:
  other_table: 0.15
  reward_forward:
    curriculum:
      - {name: learns to hit, value: 0, completion_criteria: {measure: progress, threshold: 0.5}}
      - {name: stays back, value: -0.3}
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
