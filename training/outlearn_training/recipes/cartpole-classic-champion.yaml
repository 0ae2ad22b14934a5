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
        gamma: 0.99
        strength: 0.01
    max_steps: 2400000
environment_parameters:
  reward_points: 10
  reward_tick: 0
outlearn:
  base: cartpole-plain
  description: The shipped champion.
  stages: [cartpole/classic]
  seed: 0
  layers: [32, 32]
  arenas: 256
  evaluation_interval: 150000
  goal: {episodes: 300}
