behaviors:
  Labyrinth:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 8.0e-4
      beta: 0.01
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 1
    network_settings:
      hidden_units: 192
      num_layers: 3
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.975
        strength: 0.2
    max_steps: 90000000
    time_horizon: 32
environment_parameters:
  random_starts: 0.8
  practice_seconds: 15
  board_pool: 200
  board_reuse: 200
  tight_boards: 0.7
  reward_rim: -0.4
  reward_time: -1
  # It learns speed while a fall is cheap, and care once it is dear.
  reward_fell:
    curriculum:
      - {name: bold, value: -6, completion_criteria: {measure: progress, threshold: 0.2}}
      - {name: steady, value: -12, completion_criteria: {measure: progress, threshold: 0.5}}
      - {name: careful, value: -22, completion_criteria: {measure: progress, threshold: 0.8}}
      - {name: sure, value: -34}
outlearn:
  description: The champion's own long training.
  stages: [labyrinth/random]
  seed: 0
  arenas: 512
  activation: silu
  action_range: 1
  entropy_over_axes: sum
  initial_std: 0.4
  clip_value_loss: false
  evaluation_interval: 800000000  # beyond the last step, so that the last model is the one kept
  goal:
    episodes: 500
