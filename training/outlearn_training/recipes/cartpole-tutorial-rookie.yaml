behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 3.0e-3
outlearn:
  base: cartpole-tutorial
  description: The shipped rookie, stopped as soon as it usually lasts.
  stages: [cartpole/tutorial]
  seed: 0
  evaluation_interval: 4096
  goal: {success_rate: 0.75}
