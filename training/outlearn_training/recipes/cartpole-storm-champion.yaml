behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 3.0e-3
    max_steps: 2500000
environment_parameters:
  head_start: 70
  reward_tick: 0.01
  reward_points: 0.005
outlearn:
  base: cartpole-storm
  description: The shipped champion.
  stages: [cartpole/storm]
  seed: 0
  evaluation_interval: 500000
  goal: {episodes: 200}
