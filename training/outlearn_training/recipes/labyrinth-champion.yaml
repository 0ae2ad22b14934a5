behaviors:
  Labyrinth:
    hyperparameters:
      batch_size: 2048
      learning_rate: 1.2e-3
      beta: 0.003
      lambd: 0.92
    network_settings:
      hidden_units: 128
    reward_signals:
      extrinsic:
        gamma: 0.98
        strength: 0.2
    max_steps: 12000000
environment_parameters:
  reward_time: -0.5
  reward_fell: -8
  board_pool: 256
outlearn:
  base: labyrinth
  arenas: 512
  evaluation_interval: 1000000
  goal: {episodes: 250}
