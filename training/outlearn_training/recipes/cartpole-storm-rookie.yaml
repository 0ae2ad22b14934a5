behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 1.0e-3
environment_parameters:
  head_start: 0
outlearn:
  base: cartpole-storm
  description: The shipped rookie, stopped before it usually lasts 30 seconds.
  stages: [cartpole/storm]
  seed: 0
  evaluation_interval: 8192
  goal: {success_rate: 0.07}
