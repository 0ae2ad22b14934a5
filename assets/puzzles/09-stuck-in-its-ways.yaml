behaviors:
  Fetch:
    hyperparameters: {batch_size: 256, learning_rate: 5.0e-3, epsilon: 0.3, lambd: 0.7, num_epoch: 2}
    reward_signals:
      extrinsic: {gamma: 0.9, strength: 3}
    time_horizon: 8
environment_parameters:
  stage_mix: 0
outlearn:
  base: fetch-plain
  arenas: 128
  activation: tanh
  initial_std: 0.001
  initial_query: 0.1
puzzle:
  title: Stuck in its ways
  story: This dog does the same thing every time, so it never finds out that anything else is better.
  lesson: An agent learns by comparing its tries, so they have to differ. With too much noise, none of them means anything. This is called exploration.
  stage: fetch/park
  controls:
    initial_std:
      title: Wobble
      help: The random noise on its moves in practice. At 1, it is as strong as a full sprint.
      values: [0.001, 0.003, 0.01, 0.03, 0.1, 0.6, 1, 1000]
  budget: {steps: 40960}
  pass_mark: {success_rate: 0.8, rounds: 20, round_seconds: 40}
  stars: {measure: score, two: 28, three: 27}
  hints:
    - It can only learn from what it has tried.
    - The noise should be about as large as a real move.
  solution: {initial_std: 1}
