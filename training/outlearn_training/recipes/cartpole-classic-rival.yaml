behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 1.0e-2
environment_parameters:
  reward_points: 1
outlearn:
  base: cartpole-plain
  description: The shipped rival, stopped at 460 points.
  stages: [cartpole/classic]
  seed: 0
  evaluation_interval: 8192
  goal: {success_rate: 0.99, mean_score: 460}
