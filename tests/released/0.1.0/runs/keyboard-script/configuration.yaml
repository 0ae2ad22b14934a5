behaviors:
  B:
    trainer_type: sac
    hyperparameters:
      batch_size: 32
      buffer_size: 5000
      learning_rate: 0.001
      learning_rate_schedule: linear
      buffer_init_steps: 100
      tau: 0.02
      steps_per_update: 8.0
      init_entcoef: 0.02
    network_settings:
      normalize: false
      hidden_units: 8
      num_layers: 1
    reward_signals:
      extrinsic:
        gamma: 0.9
        strength: 0.5
    max_steps: 400000
    time_horizon: 16
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 1
environment_parameters:
  random_starts: 0.8
  practice_seconds: 15.0
  board_pool: 32.0
  reward_progress: 0.02
  reward_rush: -0.4
  reward_fell: -2.0
  reward_rim: 0.0
outlearn:
  version: 1
  description: ''
  method: sac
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
  evaluation_interval: 32000
  arenas: 8
