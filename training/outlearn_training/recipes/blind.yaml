behaviors:
  Labyrinth:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      learning_rate: 3.0e-3
      beta: 0.002
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 2
    network_settings:
      hidden_units: 64
      num_layers: 2
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.97
        strength: 0.5
    max_steps: 6000000
    time_horizon: 16
environment_parameters:
  random_starts: 0.9
  practice_seconds: 12
outlearn:
  description: Learns one board by heart, sensing only the ball and the tilt.
  stages: ["labyrinth/0*", labyrinth/custom]
  sensing: blind
  arenas: 256
  activation: relu
  action_range: 1
  entropy_over_axes: sum
  initial_std: 0.5
  clip_value_loss: false
  evaluation_interval: 160000
  goal:
    success_rate: 0.9
    episodes: 100
