behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 1.0e-2
environment_parameters:
  reward_points: 0.1
outlearn:
  base: cartpole-tutorial
  description: The shipped rival, stopped at 423 points.
  stages: [cartpole/tutorial]
  seed: 0
  evaluation_interval: 8192
  goal: {success_rate: 0.99, mean_score: 423}
