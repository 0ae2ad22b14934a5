behaviors:
  Sorter:
    hyperparameters: {batch_size: 512, learning_rate: 0.01, beta: 0.01, num_epoch: 2}
    reward_signals:
      extrinsic: {gamma: 0.95}
    time_horizon: 16
environment_parameters:
  num_tiles: 0
  reward_wrong_tile: -30
  reward_tick: -0.003
  reward_haste: 0.003
outlearn:
  base: sorter-paired
  arenas: 128
  initial_query: 0.8
puzzle:
  title: Too scared to try
  story: It should touch three tiles, from the smallest to the largest. It keeps well away from all of them.
  lesson: A learner has to make mistakes to find out what is right. Punish them too hard, and it stops exploring.
  stage: sorter/3
  controls:
    reward_wrong_tile:
      title: Pay for a wrong tile
      help: What it gets for touching a tile out of turn. A right tile pays 1.
      values: [-100, -50, -30, -15, -3, -1, 0, 2, 5]
  budget: {steps: 122880}
  pass_mark: {success_rate: 0.8, round_seconds: 15}
  stars: {measure: success_rate, two: 0.95, three: 1}
  hints:
    - A beginner's first touch is wrong two times out of three. Is a try worth it?
    - Make a mistake cost about as much as a right tile pays.
  solution: {reward_wrong_tile: -1}
