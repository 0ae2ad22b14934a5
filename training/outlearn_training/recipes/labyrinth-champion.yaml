behaviors:
  Labyrinth:
    trainer_type: ppo
    hyperparameters:
      batch_size: 2048
      learning_rate: 1.5e-3
      beta: 0.008
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 2
    network_settings:
      hidden_units: 128
      num_layers: 2
      normalize: true
    reward_signals:
      extrinsic:
        gamma: 0.975
        strength: 0.2
    max_steps: 30000000
    time_horizon: 32
environment_parameters:
  random_starts: 0.8
  practice_seconds: 15
  board_pool: 200
  board_reuse: 150
  reward_time: -1
  # It learns speed while a fall is cheap, and care once it is dear.
  reward_fell:
    curriculum:
      - {name: bold, value: -6, completion_criteria: {measure: progress, threshold: 0.3}}
      - {name: steady, value: -12, completion_criteria: {measure: progress, threshold: 0.65}}
      - {name: sure, value: -24}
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
  evaluation_interval: 30000000
  goal:
    episodes: 500
