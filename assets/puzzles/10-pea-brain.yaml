behaviors:
  Sorter:
    hyperparameters: {batch_size: 512, learning_rate: 0.01, beta: 0.01, num_epoch: 2}
    network_settings: {hidden_units: 1}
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
  title: Pea brain
  story: Its rewards are right, and it tries hard. It has one neuron in each layer.
  lesson: A network can only learn what it has room for. A larger one holds more, but takes longer to compute, and needs gentler corrections.
  stage: sorter/3
  controls:
    hidden_units:
      title: Neurons in a layer
      help: The width of its network.
      values: [1, 2, 3, 4, 16]
  budget: {steps: 122880}
  pass_mark: {success_rate: 0.8, round_seconds: 15}
  stars: {measure: success_rate, two: 0.95, three: 1}
  hints:
    - It has to know which way the tile is, how far, and how fast it is going, all at once.
    - A handful of neurons is not enough. Try a dozen or more.
  solution: {hidden_units: 16}
