# A longer view and lighter shaping than the default's, which rewards hedging between sites.
behaviors:
  Fetch:
    hyperparameters:
      batch_size: 2048
      learning_rate: 1.5e-3
      lambd: 0.85
    reward_signals:
      extrinsic:
        gamma: 0.98
    max_steps: 5000000
    time_horizon: 32
environment_parameters:
  stage_mix: 0.75
  reward_fetched: 0.1
  reward_approach: 0.1
  reward_throw_distance: -0.1
  reward_bump: -0.02
outlearn:
  base: fetch
  stages: [fetch/fog]
  seed: 1
  evaluation_interval: 1000000
  goal: null
