behaviors:
  Sorter:
    trainer_type: ppo
    hyperparameters:
      batch_size: 512
      learning_rate: 3.0e-3
      beta: 0.02
      epsilon: 0.2
      lambd: 0.92
      num_epoch: 2
    network_settings:
      hidden_units: 64
      num_layers: 3
    reward_signals:
      extrinsic:
        gamma: 0.97
    max_steps: 1800000
    time_horizon: 16
environment_parameters:
  num_tiles:
    curriculum:
      # Rooms of two teach a short cut, "not the largest", that some seeds never unlearn.
      - name: 4 tiles
        value: 4
        completion_criteria: &half_solved {measure: success, threshold: 0.5, min_lesson_length: 100}
      - name: 10 tiles
        value: 10
        completion_criteria: {measure: success, threshold: 0.6, min_lesson_length: 100}
      - {name: full rooms, value: 0}
  # A mistake is cheap while it explores, and dear once it knows the order.
  reward_wrong_tile:
    curriculum:
      - {name: bold, value: -0.7, completion_criteria: *half_solved}
      - name: careful
        value: -3
        completion_criteria: {measure: success, threshold: 0.7, min_lesson_length: 100}
      - {name: exact, value: -12}
  # Without its exploration noise, a model can come to rest or lean on a wall for ever.
  reward_tick: -0.003
  reward_haste: 0.003
  reward_wall_hit:
    curriculum:
      - {name: free, value: 0, completion_criteria: *half_solved}
      - {name: costly, value: -0.006}
outlearn:
  description: Learns which of four orders pays, and how to drive, in rooms that fill up as it learns.
  # Queries that must first grow sharp can drift until they point at a visited tile, and then stay there.
  initial_query: 0.8
  arenas: 256
  activation: relu
  clip_value_loss: false
  evaluation_interval: 40960
  goal:
    success_rate: 0.97
