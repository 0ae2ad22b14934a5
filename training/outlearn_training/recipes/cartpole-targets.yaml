behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 1.4e-2
      lambd: 0.93
      num_epoch: 4
    network_settings:
      normalize: false
    reward_signals:
      extrinsic:
        gamma: 0.95
    max_steps: 1000000
    time_horizon: 16
environment_parameters:
  reward_approach: 0.3
  reward_holding: 0.05  # stopping at a flag is the last thing that it would find by itself
outlearn:
  base: cartpole-balance
  description: Carries the pole from flag to flag.
  evaluation_interval: 16384
