# Only a shot by way of a rail pays, and above all one that goes in.
# Some of its practice is against the rival.
behaviors:
  Hockey:
    max_steps: 11000000
environment_parameters:
  other_table: 0.45
  reward_scored: 0
  reward_bank_shot: 0.3
  reward_bank_goal: 2
  reward_approach: 0.05
  reward_crossing: 0
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  opponents: [rival]
  opponent_share: 0.4
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
