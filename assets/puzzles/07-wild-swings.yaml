behaviors:
  Sorter:
    hyperparameters: {batch_size: 512, learning_rate: 0.3, beta: 0.01, num_epoch: 2}
    network_settings: {hidden_units: 32}
    reward_signals:
      extrinsic: {gamma: 0.95}
    time_horizon: 16
environment_parameters:
  num_tiles: 0
  reward_tick: -0.003
  reward_haste: 0.003
outlearn:
  base: sorter-paired
  arenas: 128
  initial_query: 0.8
puzzle:
  title: Wild swings
  story: After every bit of practice, it changes its mind about everything.
  lesson: Learning is many small corrections. Too large, and each undoes the last. Too small, and practice ends first. Their size is the learning rate.
  stage: sorter/3
  controls:
    learning_rate:
      title: Size of a correction
      help: How far it changes its brain each time that it studies its practice.
      values: [0.00001, 0.00003, 0.0001, 0.003, 0.01, 0.2, 0.3, 0.5]
  budget: {steps: 122880}
  pass_mark: {success_rate: 0.8, round_seconds: 15}
  stars: {measure: steps, two: 110000, three: 90000}
  hints:
    - Its rewards are fine. Look at how it learns.
    - Both ends of the slider fail, for opposite reasons.
  solution: {learning_rate: 0.01}
