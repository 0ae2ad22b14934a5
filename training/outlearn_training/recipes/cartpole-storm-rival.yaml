outlearn:
  base: cartpole-storm
  description: The shipped rival, stopped at 45 seconds.
  stages: [cartpole/storm]
  seed: 0
  evaluation_interval: 16384
  goal: {success_rate: 0.98, mean_score: 45}
