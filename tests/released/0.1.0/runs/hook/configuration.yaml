behaviors:
  B:
    trainer_type: ppo
    hyperparameters:
      batch_size: 128
      buffer_size: 256
      learning_rate: 0.002
      learning_rate_schedule: linear
      beta: 0.001
      epsilon: 0.2
      lambd: 0.85
      num_epoch: 2
      beta_schedule: linear
      epsilon_schedule: linear
    network_settings:
      normalize: true
      hidden_units: 8
      num_layers: 1
    reward_signals:
      extrinsic:
        gamma: 0.95
        strength: 0.5
    max_steps: 200000
    time_horizon: 16
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 1
environment_parameters:
  random_starts: 0.8
  practice_seconds: 15.0
  board_pool: 32.0
  reward_progress: 0.02
  reward_rush: -0.7
  reward_fell: -5.0
outlearn:
  version: 1
  description: ''
  method: ppo
  seed: 0
  max_seconds: 0.3
  activation: relu
  attention_signs: all
  clip_value_loss: false
  initial_std: 0.4
  demos: false
  cloning:
    successful_only: true
    held_out: 0.15
    updates_before_ppo: 3000
  self_imitation:
    episodes: 1000
    keep: 0.1
    updates: 200
  goal:
    success_rate: 1.0
    episodes: 4
  evaluation_interval: 100000
