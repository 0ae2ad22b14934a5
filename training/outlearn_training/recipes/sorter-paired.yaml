# What the shipped opponents build on. It ends more exact than the default recipe, but some seeds stall.
behaviors:
  Sorter:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 3.0e-3
      beta: 0.005
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 3
    network_settings:
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.98
    max_steps: 6000000
    time_horizon: 32
environment_parameters:
  num_tiles:
    curriculum:
      - name: 2 tiles
        value: 2
        completion_criteria: &mostly_solved
          measure: success
          threshold: 0.8
          min_lesson_length: 200
      - {name: 4 tiles, value: 4, completion_criteria: *mostly_solved}
      - {name: 6 tiles, value: 6, completion_criteria: *mostly_solved}
      - {name: 10 tiles, value: 10, completion_criteria: *mostly_solved}
      - {name: 15 tiles, value: 15, completion_criteria: *mostly_solved}
      - {name: 20 tiles, value: 20}
outlearn:
  description: Learns with pairs of attention heads, from rooms of two tiles.
  attention_signs: paired
  arenas: 256
  activation: relu
  clip_value_loss: false
  evaluation_interval: 160000
  goal:
    success_rate: 0.95
