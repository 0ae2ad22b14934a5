# What the default recipe and the shipped opponents build on.
behaviors:
  Hockey:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 4.0e-3
      beta: 0.01
      epsilon: 0.2
      lambd: 0.85
      num_epoch: 2
    network_settings:
      hidden_units: 64
      num_layers: 2
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.97
    max_steps: 1200000
    time_horizon: 16
    self_play:
      save_steps: 50000
      swap_steps: 2000
      window: 10
      play_against_latest_model_ratio: 0.5
environment_parameters:
  points: 1
  reward_approach: 0.1
  reward_crossing: 0.05
outlearn:
  arenas: 256
  activation: relu
  clip_value_loss: false
  evaluation_interval: 200000
  goal: {episodes: 48, round_seconds: 60}
