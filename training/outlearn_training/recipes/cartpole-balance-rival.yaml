outlearn:
  base: cartpole-balance
  description: The shipped rival, stopped at 890 points.
  stages: [cartpole/balance]
  seed: 0
  evaluation_interval: 24576
  goal: {success_rate: 0.99, mean_score: 890}
