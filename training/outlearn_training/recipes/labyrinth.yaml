behaviors:
  Labyrinth:
    hyperparameters:
      learning_rate: 3.0e-3
    max_steps: 1500000
environment_parameters:
  practice_seconds: 20
  board_pool: 16
  board_reuse: 80
  # A cost on speed makes it safe before it is quick.
  reward_rush:
    curriculum:
      - {name: careful, value: -1.2, completion_criteria: {measure: progress, threshold: 0.5}}
      - {name: quick, value: -0.7}
  reward_fell:
    curriculum:
      - {name: bold, value: -2, completion_criteria: {measure: progress, threshold: 0.08}}
      - {name: wary, value: -5}
outlearn:
  base: labyrinth-plain
  description: Learns to follow the line on boards that it has never seen.
  initial_std: 0.3
  evaluation_interval: 65536
