behaviors:
  Fetch:
    hyperparameters:
      batch_size: 256
      learning_rate: 5.0e-3
      epsilon: 0.3
      lambd: 0.7
      num_epoch: 2
    reward_signals:
      extrinsic:
        gamma: 0.9
        strength: 3
    time_horizon: 8
environment_parameters:
  stage_mix: 0.5  # half of its practice is drawn from all three stages
outlearn:
  base: fetch-plain
  description: Learns to run to sticks, and then to be there before they land.
  initial_query: 0.1
  arenas: 128
  activation: tanh
  initial_std: 0.75
  evaluation_interval: 16384
