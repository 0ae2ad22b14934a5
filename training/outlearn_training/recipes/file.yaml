# For any level in one file. Observations and rewards may be of any size, since both are scaled.
behaviors:
  Level:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      learning_rate: 3.5e-3
      beta: 0.02
      epsilon: 0.2
      lambd: 0.93
      num_epoch: 6
    network_settings:
      hidden_units: 64
      num_layers: 2
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.99
    max_steps: 1000000
    time_horizon: 32
outlearn:
  description: Learns until it wins nearly every round.
  arenas: 64
  activation: relu
  action_range: 1
  initial_std: 0.7
  clip_value_loss: false
  scaled_value: true
  evaluation_interval: 24576
  goal: {success_rate: 0.97}
