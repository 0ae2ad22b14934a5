# A goal off the rail pays six times as much as a straight one.
behaviors:
  Hockey:
    max_steps: 5000000
environment_parameters:
  other_table: 0.4
  reward_scored: 0.3
  reward_bank_goal: 1.5
  reward_approach: 0.05
  reward_crossing: 0.02
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
