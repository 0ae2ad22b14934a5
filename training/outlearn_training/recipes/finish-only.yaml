behaviors:
  Labyrinth:
    hyperparameters:
      learning_rate_schedule: constant
    reward_signals:
      extrinsic: {gamma: 0.99}
    max_steps: 2000000
environment_parameters:
  random_starts: 0
  practice_seconds: 30
  reward_time: 0
  reward_fell: 0
  reward_new_cell: 0
outlearn:
  base: blind
  description: Senses only the ball, and is paid only for the finish. It needs curiosity or novelty.
  stages: ["labyrinth/0*", labyrinth/custom]
  scaled_value: true
  evaluation_interval: 100000
  goal: {success_rate: 0.9, episodes: 100, round_seconds: 40}
