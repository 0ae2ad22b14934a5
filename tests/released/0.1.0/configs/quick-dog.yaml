behaviors:
  Fetch:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      buffer_size: 4096
      learning_rate: 0.002
      learning_rate_schedule: linear
      beta: 0.0
      epsilon: 0.2
      lambd: 0.8
      num_epoch: 3
      beta_schedule: linear
      epsilon_schedule: linear
    network_settings:
      normalize: false
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.95
        strength: 1.0
    max_steps: 1500000
    time_horizon: 16
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 5
environment_parameters:
  reward_fetched: 0.3
  reward_wrong_stick: -1.0
  reward_chasing: -1.0
  reward_thrown: 0.0
  reward_throw_distance: -0.15
  reward_approach: 0.15
  reward_vanished: 0.0
  reward_bump: -0.05
  top_speed: 8.0
  momentum: 0.4
  stage_mix: 1.0
outlearn:
  version: 1
  description: Learns to run to sticks, and then to be there before they land.
  method: ppo
  seed: 0
  activation: relu
  attention_signs: all
  clip_value_loss: false
  initial_std: 0.6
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
    success_rate: 0.99
    mean_score: 29.0
    episodes: 200
  evaluation_interval: 50000
