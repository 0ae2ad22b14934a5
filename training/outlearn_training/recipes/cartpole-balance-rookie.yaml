environment_parameters:
  reward_points: 0
  reward_tick: 0.01
outlearn:
  base: cartpole-balance
  description: The shipped rookie, stopped as soon as it usually lasts.
  stages: [cartpole/balance]
  seed: 0
  evaluation_interval: 8192
  goal: {success_rate: 0.85}
