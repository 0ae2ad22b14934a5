outlearn:
  base: cartpole-balance
  description: The shipped rookie, stopped as soon as it usually finishes.
  stages: [cartpole/targets]
  seed: 0
  evaluation_interval: 16384
  goal: {success_rate: 0.83}
