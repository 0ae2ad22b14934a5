behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 3.0e-3
      lambd: 0.95
    max_steps: 2500000
environment_parameters:
  raised_start: 0.3
  reward_tick: -0.015
  reward_wrong_energy: -0.008
  reward_hit_wall: -8
outlearn:
  base: cartpole-swingup
  description: The shipped champion.
  stages: [cartpole/swingup]
  seed: 0
  evaluation_interval: 250000
  goal: {episodes: 400}
