behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 3.0e-3
      beta: 0.002
    max_steps: 2000000
outlearn:
  base: cartpole-balance
  description: The shipped champion.
  stages: [cartpole/balance]
  seed: 0
  evaluation_interval: 200000
  goal: {episodes: 200}
