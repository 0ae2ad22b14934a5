behaviors:
  CartPole:
    hyperparameters:
      batch_size: 1024
      learning_rate: 4.0e-3
      learning_rate_schedule: linear
      beta: 0.002
      epsilon: 0.2
      num_epoch: 3
      lambd: 0.9
    reward_signals:
      extrinsic:
        gamma: 0.97
        strength: 0.05
    max_steps: 2400000
environment_parameters:
  reward_points: 1
  reward_upright: 0
  reward_hit_wall: -20
outlearn:
  base: cartpole-tutorial
  description: The shipped champion.
  stages: [cartpole/tutorial]
  seed: 0
  layers: [32, 32]
  arenas: 256
  evaluation_interval: 150000
  goal: {episodes: 300}
