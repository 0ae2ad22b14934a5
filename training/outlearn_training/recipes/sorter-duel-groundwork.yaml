# The first part of the champion's training. Most is against the script, which self-play alone never catches.
behaviors:
  SorterDuel:
    hyperparameters:
      batch_size: 2048
      learning_rate: 2.0e-3
      beta: 0.004
      lambd: 0.85
      num_epoch: 3
    network_settings:
      hidden_units: 96
      num_layers: 3
    reward_signals:
      extrinsic:
        gamma: 0.97
    max_steps: 24000000
    checkpoint_interval: 10000000
    time_horizon: 32
    self_play:
      save_steps: 500000
environment_parameters:
  reward_other_stunned: 0.2
  reward_wrong_tile: -0.2
outlearn:
  base: sorter-duel
  stages: [sorter/duel]
  seed: 1
  opponents: [scripted]
  opponent_share: 0.7
  keep: last
  evaluation_interval: 10000000
