behaviors:
  B:
    trainer_type: ppo
    hyperparameters:
      batch_size: 128
      buffer_size: 256
      learning_rate: 0.004
      learning_rate_schedule: linear
      beta: 0.005
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 3
      beta_schedule: linear
      epsilon_schedule: linear
    network_settings:
      normalize: true
      hidden_units: 16
      num_layers: 1
    reward_signals:
      extrinsic:
        gamma: 0.98
        strength: 1.0
    max_steps: 200000
    time_horizon: 16
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 1
environment_parameters:
  pole_length: 2.0
outlearn:
  version: 1
  description: ''
  method: ppo
  seed: 0
  max_seconds: 0.3
  activation: tanh
  attention_signs: all
  clip_value_loss: false
  initial_std: 1.0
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
