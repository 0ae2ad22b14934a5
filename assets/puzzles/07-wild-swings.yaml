behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 0.3, learning_rate_schedule: constant}
    network_settings: {hidden_units: 32}
outlearn:
  base: labyrinth-plain
  arenas: 128
puzzle:
  title: Wild swings
  story: After every bit of practice, it changes its mind about everything.
  lesson: Learning is many small corrections. Too large, and each undoes the last. Too small, and practice ends first. Their size is the learning rate.
  stage: labyrinth/02
  controls:
    learning_rate:
      title: Size of a correction
      help: How far it changes its brain each time that it studies its practice.
      values: [0.000001, 0.00001, 0.00003, 0.001, 0.003, 0.1, 0.3, 1]
  budget: {steps: 81920}
  pass_mark: {success_rate: 0.8, round_seconds: 8}
  stars: {measure: steps, two: 50000, three: 30000}
  hints:
    - Its rewards are fine. Look at how it learns.
    - Both ends of the slider fail, for opposite reasons.
  solution: {learning_rate: 0.003}
