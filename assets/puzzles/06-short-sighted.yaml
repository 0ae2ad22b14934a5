behaviors:
  CartPole:
    hyperparameters: {batch_size: 512, learning_rate: 0.01, lambd: 0.95, num_epoch: 2}
    network_settings: {hidden_units: 32}
    reward_signals:
      extrinsic: {gamma: 0.3}
outlearn:
  base: cartpole-balance
  arenas: 128
puzzle:
  title: Short-sighted
  story: It does well for a moment, and never sees the trouble coming.
  lesson: A push pays off, or goes wrong, seconds later. Foresight, which the books call the discount or gamma, says how far ahead it cares.
  stage: cartpole/balance
  controls:
    gamma:
      title: Foresight
      help: What a reward is worth if it comes one decision later. It decides 12 times a second.
      values: [0, 0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.95, 0.98]
  budget: {steps: 204800}
  pass_mark: {success_rate: 0.8}
  stars: {measure: score, two: 900, three: 935}
  hints:
    - At 0.5, a reward that is one second away is worth less than a thousandth.
    - The end of the rail is several seconds away when the trouble starts. Go close to 1.
  solution: {gamma: 0.98}
