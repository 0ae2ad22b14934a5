behaviors:
  CartPole:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 1.0e-2
      learning_rate_schedule: constant
      beta: 0
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 4
    network_settings:
      hidden_units: 32
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.98
        strength: 0.1
    max_steps: 1000000
    time_horizon: 32
outlearn:
  description: Keeps Gymnasium's pole up for all 500 ticks.
  arenas: 128
  activation: tanh
  clip_value_loss: false
  evaluation_interval: 4096
  goal:
    success_rate: 1.0
    episodes: 100
