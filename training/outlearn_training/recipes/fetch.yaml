behaviors:
  Fetch:
    hyperparameters:
      batch_size: 512
      learning_rate: 6.0e-3
      num_epoch: 2
    reward_signals:
      extrinsic:
        gamma: 0.9
    time_horizon: 8
outlearn:
  base: fetch-plain
  description: Learns to run to sticks, and then to be there before they land.
  initial_query: 0.1
  arenas: 128
  evaluation_interval: 12288
