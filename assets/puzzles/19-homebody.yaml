behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 5.0e-3}
    network_settings: {hidden_units: 32}
    reward_signals:
      extrinsic: {}
      rnd: {strength: 0, learning_rate: 1.0e-3, network_settings: {hidden_units: 32, normalize: true}}
environment_parameters:
  reward_fell: -2
outlearn:
  base: finish-only
  arenas: 128
puzzle:
  title: Homebody
  story: Holes hurt, and the only prize is at the far end of the board. This time nobody will show it the way.
  lesson: An agent can pay itself for what is new, which leads it to prizes that luck would never find. Novelty wears off, and the prize does not.
  stage: labyrinth/02
  board: |
    name = "Out the back"
    size = [276, 231]
    start = [26, 208]
    finish = [194, 40]
    walls = [[54, 231, 54, 66], [110, 0, 110, 165], [166, 231, 166, 66], [222, 0, 222, 231]]
    holes = [[15, 15], [93, 15]]
  controls:
    rnd:
      title: Love of novelty
      help: What it pays itself for being where it has rarely been.
      values: [0, 0.000001, 0.00001, 0.00003, 0.03]
  budget: {steps: 153600}
  pass_mark: {success_rate: 0.7, round_seconds: 25}
  stars: {measure: steps, two: 110000, three: 80000}
  hints:
    - As far as it knows, all that ever comes of moving is a fall.
    - Roaming must be worth the odd fall, so a small reward will not do.
  solution: {rnd: 0.03}
