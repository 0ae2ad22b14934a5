outlearn:
  base: cartpole-balance
  description: The shipped rival, stopped at 19 seconds.
  stages: [cartpole/targets]
  seed: 0
  evaluation_interval: 40960
  goal: {success_rate: 0.98, mean_score: 19}
