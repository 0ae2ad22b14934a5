behaviors:
  Fetch:
    hyperparameters: {batch_size: 256, learning_rate: 5.0e-3, epsilon: 0.3, lambd: 0.7, num_epoch: 2}
    reward_signals:
      extrinsic: {gamma: 0.9, strength: 3}
    time_horizon: 8
environment_parameters:
  stage_mix: 0
  reward_chasing: 1
  reward_approach: 0.05
  reward_throw_distance: 0
outlearn:
  base: fetch-plain
  arenas: 128
  activation: tanh
  initial_std: 0.75
  initial_query: 0.1
puzzle:
  title: Paid by the hour
  story: This dog loves its job so much that it makes sure the job never ends. It will not pick up the stick.
  lesson: Pay for the time spent on a job, and the job never gets done. Finding such a loophole is called reward hacking.
  stage: fetch/park
  controls:
    reward_chasing:
      title: Pay for chasing
      help: What it gets for each second while a stick lies waiting. Below zero, that is a fine.
      values: [-1000, -300, -1, -0.3, 1, 2, 3, 10]
  budget: {steps: 40960}
  pass_mark: {success_rate: 0.8, rounds: 20, round_seconds: 40}
  stars: {measure: score, two: 28, three: 27}
  hints:
    - What happens to its pay once it picks the stick up?
    - Make a waiting stick cost it something. A huge fine drowns out the treats that show it the way.
  solution: {reward_chasing: -1}
