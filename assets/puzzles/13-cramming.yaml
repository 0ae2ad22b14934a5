behaviors:
  Fetch:
    hyperparameters: {batch_size: 1024, learning_rate: 1.0e-3, epsilon: 0.3, lambd: 0.7, num_epoch: 1}
    reward_signals:
      extrinsic: {gamma: 0.9, strength: 3}
    time_horizon: 8
environment_parameters:
  stage_mix: 0
outlearn:
  base: fetch-plain
  arenas: 128
  activation: tanh
  initial_std: 0.75
  initial_query: 0.1
puzzle:
  title: Cramming
  story: The exam is tomorrow, so there is time for very little practice. It glances at each round once, and throws it away.
  lesson: Where practice is dear, as with a real robot, get more out of each round by studying it again. This is called sample efficiency.
  stage: fetch/park
  controls:
    num_epoch:
      title: Revisions
      help: How often it studies each stretch of practice.
      values: [1, 2, 3, 4, 8]
    batch_size:
      title: Moves in a correction
      help: It corrects itself once for each bundle of this many moves.
      values: [256, 512, 1024]
  budget: {steps: 20480}
  pass_mark: {success_rate: 0.8, rounds: 20, round_seconds: 40}
  stars: {measure: steps, two: 17000, three: 13000}
  hints:
    - It cannot practise more, but it can study more.
    - Smaller bundles mean more corrections from the same practice.
  solution: {num_epoch: 8, batch_size: 256}
