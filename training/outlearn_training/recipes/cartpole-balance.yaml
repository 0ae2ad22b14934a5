behaviors:
  CartPole:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 4.0e-3
      beta: 0.005
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 3
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.98
    max_steps: 4000000
    time_horizon: 32
outlearn:
  description: Keeps the pole up and near the centre.
  arenas: 256
  activation: tanh
  clip_value_loss: false
  evaluation_interval: 40960
  goal:
    success_rate: 0.95
