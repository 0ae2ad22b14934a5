behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 3.0e-3}
environment_parameters:
  random_starts: 0
  reward_rush: 0
  reward_time: -10
  reward_fell: -1
outlearn:
  base: labyrinth-plain
puzzle:
  title: The quitter
  story: Every second costs it, so it has found a quick way to stop the clock.
  lesson: An agent ends a round that only hurts, unless ending it hurts more.
  stage: labyrinth/02
  controls:
    reward_time: [-10, -5, -2, -1, -0.1, 0]
  budget: {steps: 200000}
  pass_mark: {round_seconds: 20}
  stars: {measure: steps, two: 150000, three: 100000}
  hints: [Compare the cost of a second with the cost of a hole.]
  solution: {reward_time: -0.1}
