behaviors:
  Sorter:
    trainer_type: ppo
    hyperparameters:
      batch_size: 1024
      learning_rate: 2.0e-3
      beta: 0.01
      epsilon: 0.2
      lambd: 0.9
      num_epoch: 3
    network_settings:
      hidden_units: 64
      num_layers: 2
    reward_signals:
      extrinsic:
        gamma: 0.97
    max_steps: 3500000
    time_horizon: 32
environment_parameters:
  num_tiles:
    curriculum:
      # Rooms of two teach a short cut, "not the largest", that some seeds never unlearn.
      - name: 4 tiles
        value: 4
        completion_criteria: &mostly_solved
          measure: success
          threshold: 0.8
          min_lesson_length: 200
      - {name: 7 tiles, value: 7, completion_criteria: *mostly_solved}
      - {name: 12 tiles, value: 12, completion_criteria: *mostly_solved}
      - {name: 20 tiles, value: 20}
  reward_tick: -0.001
  # A mistake is cheap while it explores, and dear once it knows the order.
  reward_wrong_tile:
    curriculum:
      - {name: bold, value: -1, completion_criteria: {measure: progress, threshold: 0.12}}
      - {name: careful, value: -3}
outlearn:
  description: Discovers the order from the reward alone, in rooms that fill up as it learns.
  arenas: 256
  activation: relu
  clip_value_loss: false
  evaluation_interval: 160000
  goal:
    success_rate: 0.97  # the first model to pass is a lucky one, and does a little worse on other seeds
