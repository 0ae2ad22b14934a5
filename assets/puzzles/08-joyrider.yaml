behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 3.0e-3}
    network_settings: {hidden_units: 32}
environment_parameters:
  random_starts: 0
  reward_rush: 2
  reward_progress: 0.001
outlearn:
  base: labyrinth-plain
  arenas: 128
puzzle:
  title: The joyrider
  story: To hurry it up, we added a bonus for speed. It is certainly fast.
  lesson: A bonus that can be earned on the spot will be. Pay for getting closer instead, which going back undoes, so that no loop makes a profit.
  stage: labyrinth/01
  controls:
    reward_rush:
      title: Bonus for speed
      help: What it gets for each second of fast rolling, in any direction.
      values: [-10, -3, 0, 1, 2, 5]
    reward_progress:
      title: Pay for getting on
      help: What it gets for each millimetre along the line. Rolling back takes it away again.
      values: [0, 0.001, 0.003, 0.01, 0.03]
  budget: {steps: 81920}
  pass_mark: {success_rate: 0.8, round_seconds: 15}
  stars: {measure: score, two: 3.4, three: 2.6}
  hints:
    - Finishing ends the round, and with it the bonus.
    - Which of the two rewards can it earn for ever without getting anywhere?
  solution: {reward_rush: 0, reward_progress: 0.01}
