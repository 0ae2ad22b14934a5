outlearn:
  base: cartpole-swingup
  description: The shipped rookie, stopped as soon as it usually finishes.
  stages: [cartpole/swingup]
  seed: 0
  evaluation_interval: 8192
  goal: {success_rate: 0.8}
