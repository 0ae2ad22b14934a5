behaviors:
  SorterDuel:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 3.0e-3
      beta: 0.003
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 2
    network_settings:
      hidden_units: 64
      num_layers: 2
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.98
    max_steps: 1000000
    time_horizon: 16
    self_play:
      save_steps: 50000
      swap_steps: 2000
      window: 10
      play_against_latest_model_ratio: 0.5
outlearn:
  description: Learns by racing itself, and its earlier selves.
  arenas: 256
  activation: relu
  action_range: 1
  entropy_over_axes: sum
  initial_std: 0.6
  clip_value_loss: false
  evaluation_interval: 100000
  goal: {episodes: 96}
