behaviors:
  Hockey:
    hyperparameters: {learning_rate: 8.0e-3, lambd: 0.8}
    reward_signals:
      extrinsic: {gamma: 0.95}
environment_parameters:
  reward_approach: 0.15
  reward_crossing: 0.05
  reward_possession: 2
outlearn:
  base: hockey-plain
puzzle:
  title: Puck hog
  story: Good teams have the puck most of the time, so it was paid for having the puck. Now it will not part with it.
  lesson: What winners happen to do is not what makes them win. Pay for a statistic, and you get the statistic.
  stage: hockey/table
  controls:
    reward_possession:
      title: Pay for having the puck
      help: For each second with the puck in its half. Winning a point pays 1.
      values: [0, 1, 2, 4]
    reward_crossing:
      title: Pay for hard shots
      help: For the speed at which it sends the puck over the centre line.
      values: [-0.5, 0, 0.05]
  budget: {steps: 368640}
  pass_mark: {success_rate: 0.6, opponents: [rookie], round_seconds: 60}
  stars: {measure: success_rate, two: 0.8, three: 0.95}
  hints:
    - What does each shot cost it?
    - It needs no pay for having the puck. Points will teach it when that matters.
  solution: {reward_possession: 0, reward_crossing: 0.05}
