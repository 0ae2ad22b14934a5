behaviors:
  Labyrinth:
    hyperparameters:
      batch_size: 2048
      learning_rate: 1.5e-3
      beta: 0.008
      lambd: 0.9
      num_epoch: 2
    network_settings:
      hidden_units: 128
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.975
        strength: 0.2
    max_steps: 48000000
environment_parameters:
  reward_time: -1
  # It learns speed while a fall is cheap, and care once it is dear.
  reward_fell:
    curriculum:
      - {name: bold, value: -6, completion_criteria: {measure: progress, threshold: 0.3}}
      - {name: steady, value: -12, completion_criteria: {measure: progress, threshold: 0.65}}
      - {name: sure, value: -24}
  board_pool: 200
  board_reuse: 150
outlearn:
  base: labyrinth
  stages: [labyrinth/random]
  seed: 0
  arenas: 512
  activation: silu
  evaluation_interval: 48000000
  goal: {episodes: 500}
