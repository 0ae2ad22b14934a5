behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 4.0e-3
      learning_rate_schedule: linear
      beta: 0.002
      epsilon: 0.2
      num_epoch: 3
    max_steps: 1200000
environment_parameters:
  reward_points: 2
outlearn:
  base: cartpole-classic
  description: The shipped champion.
  stages: [cartpole/classic]
  seed: 0
  layers: [32, 32]
  arenas: 256
  evaluation_interval: 100000
  goal: {episodes: 300}
