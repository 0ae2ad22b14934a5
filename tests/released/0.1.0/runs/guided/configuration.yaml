behaviors:
  B:
    trainer_type: ppo
    hyperparameters:
      batch_size: 128
      buffer_size: 256
      learning_rate: 0.002
      learning_rate_schedule: linear
      beta: 0.01
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 3
      beta_schedule: linear
      epsilon_schedule: linear
    network_settings:
      normalize: false
      hidden_units: 16
      num_layers: 1
    reward_signals:
      extrinsic:
        gamma: 0.97
        strength: 1.0
    max_steps: 200000
    time_horizon: 16
    summary_freq: 50000
    checkpoint_interval: 500000
    keep_checkpoints: 1
environment_parameters:
  num_tiles:
    curriculum:
    - name: 4 tiles
      completion_criteria:
        measure: success
        threshold: 0.8
        min_lesson_length: 200
        signal_smoothing: true
        require_reset: false
      value: 4.0
    - name: 7 tiles
      completion_criteria:
        measure: success
        threshold: 0.8
        min_lesson_length: 200
        signal_smoothing: true
        require_reset: false
      value: 7.0
    - name: 12 tiles
      completion_criteria:
        measure: success
        threshold: 0.8
        min_lesson_length: 200
        signal_smoothing: true
        require_reset: false
      value: 12.0
    - name: 20 tiles
      value: 20.0
  reward_tick: -0.001
  reward_wrong_tile:
    curriculum:
    - name: bold
      completion_criteria:
        measure: progress
        threshold: 0.12
        min_lesson_length: 0
        signal_smoothing: true
        require_reset: false
      value: -1.0
    - name: careful
      value: -3.0
outlearn:
  version: 1
  description: ''
  method: ppo
  seed: 0
  max_seconds: 0.3
  activation: relu
  attention_signs: all
  clip_value_loss: false
  initial_std: 1.0
  demos: true
  cloning:
    successful_only: true
    held_out: 0.15
    updates_before_ppo: 50
  self_imitation:
    episodes: 1000
    keep: 0.1
    updates: 200
  goal:
    success_rate: 1.0
    episodes: 4
  evaluation_interval: 100000
