# What the rookie and the rival build on.
behaviors:
  Fetch:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 2.0e-3
      beta: 0.0
      epsilon: 0.2
      lambd: 0.8
      num_epoch: 3
    network_settings:
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.95
    max_steps: 1500000
    time_horizon: 16
environment_parameters:
  stage_mix: 1  # practise on all three stages, whichever one judges
outlearn:
  arenas: 256
  activation: relu
  action_range: 1
  entropy_over_axes: sum
  initial_std: 0.6
  clip_value_loss: false
  evaluation_interval: 50000
  goal:
    success_rate: 0.99
    mean_score: 29  # on park and fog, quicker than a dog that ignores the matrix
