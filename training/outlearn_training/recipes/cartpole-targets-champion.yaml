behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 3.0e-3
      lambd: 0.95
    reward_signals:
      extrinsic:
        gamma: 0.99
    max_steps: 4000000
environment_parameters:
  reward_tick: -0.01
  reward_approach: 0.05
  reward_fell: -10
  reward_hit_wall: -10
outlearn:
  base: cartpole-balance
  description: The shipped champion.
  stages: [cartpole/targets]
  seed: 0
  evaluation_interval: 400000
  goal: {episodes: 400}
