behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 5.0e-3}
    network_settings: {hidden_units: 32}
    reward_signals:
      extrinsic: {}
      curiosity: {strength: 0, learning_rate: 1.0e-3, network_settings: {hidden_units: 32, num_layers: 1}}
      rnd: {strength: 0, learning_rate: 3.0e-4, network_settings: {hidden_units: 32}}
outlearn:
  base: finish-only
  arenas: 128
puzzle:
  title: Homebody
  story: It is paid at the finish and nowhere else, and this time nobody will show it the way. It has no reason to leave the start.
  lesson: An agent can pay itself for what is new, which leads it to prizes that luck would never find. If that pays too well, the prize no longer matters.
  stage: labyrinth/02
  controls:
    rnd:
      title: Love of novelty
      help: What it pays itself for being where it has rarely been.
      values: [0, 0.00001, 0.01, 10, 100]
    curiosity:
      title: Curiosity
      help: What it pays itself for a result that it failed to foresee.
      values: [0, 0.01, 10]
  budget: {steps: 204800}
  pass_mark: {success_rate: 0.7, round_seconds: 30}
  stars: {measure: score, two: 9, three: 7.5}
  hints:
    - How often does it get any reward at all?
    - It needs a reason to roam, but the finish must still be worth more than roaming.
  solution: {rnd: 0.01, curiosity: 0}
