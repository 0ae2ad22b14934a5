# What the tutorial stage and the opponents of both exact stages build on. It keeps the stage's own reward.
behaviors:
  CartPole:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      learning_rate: 4.0e-2
      learning_rate_schedule: constant
      beta: 0
      epsilon: 0.3
      lambd: 0.95
      num_epoch: 1
    network_settings:
      normalize: true
      hidden_units: 32
      num_layers: 1
    reward_signals:
      extrinsic:
        gamma: 0.98
        strength: 0.1
    max_steps: 1000000
    time_horizon: 32
outlearn:
  arenas: 128
  activation: tanh
  clip_value_loss: false
  evaluation_interval: 4096
  goal:
    success_rate: 1.0
