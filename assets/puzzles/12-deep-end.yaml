behaviors:
  Sorter:
    hyperparameters: {batch_size: 512, learning_rate: 0.01, beta: 0.01, num_epoch: 2}
    reward_signals:
      extrinsic: {gamma: 0.95}
    time_horizon: 16
environment_parameters:
  num_tiles:
    curriculum:
      - name: first lesson
        value: 0
        completion_criteria: {measure: success, threshold: 0.9, min_lesson_length: 100}
      - {name: full rooms, value: 0}
  reward_right_tile: 0
  reward_wrong_tile: -0.3
  reward_finished: 2
  reward_tick: -0.003
  reward_haste: 0.003
outlearn:
  base: sorter-paired
  arenas: 128
  initial_query: 0.8
puzzle:
  title: The deep end
  story: It is only paid for a whole room of five tiles. By luck, it would manage one room in 120.
  lesson: It cannot learn from a reward that it never gets. Begin where luck is enough, and make it harder as it improves. That is a curriculum.
  stage: sorter/5
  controls:
    num_tiles_first:
      title: First lesson
      help: The most tiles in its first rooms. It moves on to rooms of five once it finishes most of them.
      values: [0, 1, 2, 3, 5]
      labels: [Always five, One tile, Up to two, Up to three, Up to five]
    reward_finished:
      title: Pay for a whole room
      help: What it gets for the last tile of a room. A wrong tile costs 0.3.
      values: [0, 0.01, 0.1, 2]
  budget: {steps: 184320}
  pass_mark: {success_rate: 0.5, round_seconds: 20}
  stars: {measure: success_rate, two: 0.7, three: 0.8}
  hints:
    - How often does it get any reward at all?
    - With one tile, there is no order to learn. Try a few.
  solution: {num_tiles_first: 3, reward_finished: 2}
