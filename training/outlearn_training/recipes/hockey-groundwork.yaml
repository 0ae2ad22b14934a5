# The first part of the champion's training, by self-play alone.
behaviors:
  Hockey:
    hyperparameters:
      batch_size: 2048
      learning_rate: 1.5e-3
      beta: 0.01
      lambd: 0.9
    network_settings:
      hidden_units: 128
    reward_signals:
      extrinsic:
        gamma: 0.985
    max_steps: 60000000
    checkpoint_interval: 10000000
    time_horizon: 32
    self_play:
      save_steps: 500000
      window: 40
environment_parameters:
  other_table: 0.4
  reward_approach: 0
  reward_crossing: 0
outlearn:
  base: hockey-plain
  stages: [hockey/table]
  seed: 1
  arenas: 512
  keep: last
  test_opponents: [scripted]
  evaluation_interval: 10000000
