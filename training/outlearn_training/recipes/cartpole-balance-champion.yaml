# The last few points need a long view, or the cart stays off centre. Each tick costs about what a good one
# earns, so that the critic learns the small differences and not a large constant.
behaviors:
  CartPole:
    trainer_type: ppo
    hyperparameters:
      batch_size: 2048
      learning_rate: 3.0e-3
      beta: 0.03
      epsilon: 0.2
      lambd: 0.8
      num_epoch: 3
    network_settings:
      normalize: true
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.993
    max_steps: 15000000
    time_horizon: 32
environment_parameters:
  reward_points: 0.6
  reward_tick: -0.58
  reward_fell: -40
  reward_hit_wall: -40
outlearn:
  description: The shipped champion.
  stages: [cartpole/balance]
  seed: 0
  arenas: 512
  activation: relu
  clip_value_loss: false
  evaluation_interval: 1500000
