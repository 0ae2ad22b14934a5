outlearn:
  base: cartpole-balance
  description: The shipped rival, stopped at 860 points.
  stages: [cartpole/balance]
  seed: 0
  evaluation_interval: 8192
  goal: {success_rate: 0.99, mean_score: 860}
