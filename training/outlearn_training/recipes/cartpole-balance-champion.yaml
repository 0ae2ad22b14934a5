behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 3.0e-3
      beta: 0.001
      lambd: 0.8
    reward_signals:
      extrinsic:
        gamma: 0.97
        strength: 1
    max_steps: 3000000
environment_parameters:
  reward_points: 0.05
outlearn:
  base: cartpole-balance
  description: The shipped champion.
  stages: [cartpole/balance]
  seed: 0
  activation: relu
  evaluation_interval: 250000
  goal: {episodes: 200}
