# What the rookie, the rival and SAC build on.
behaviors:
  Labyrinth:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      learning_rate: 2.0e-3
      beta: 0.001
      epsilon: 0.2
      lambd: 0.85
      num_epoch: 2
    network_settings:
      hidden_units: 64
      num_layers: 2
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.95
        strength: 0.5
    max_steps: 4000000
    time_horizon: 16
environment_parameters:
  random_starts: 0.8
  practice_seconds: 15
  board_pool: 32
  # A small cost on speed makes it safe before it is quick.
  reward_progress: 0.02
  reward_rush: -0.7
  reward_fell: -5
outlearn:
  arenas: 256
  activation: relu
  action_range: 1
  entropy_over_axes: sum
  initial_std: 0.4
  clip_value_loss: false
  evaluation_interval: 80000
  goal:
    success_rate: 0.97
