outlearn:
  base: cartpole-swingup
  description: The shipped rival, stopped at 6.5 seconds.
  stages: [cartpole/swingup]
  seed: 0
  evaluation_interval: 16384
  goal: {success_rate: 0.98, mean_score: 6.5}
