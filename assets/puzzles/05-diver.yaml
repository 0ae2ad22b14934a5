behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 3.0e-3}
    network_settings: {hidden_units: 32}
environment_parameters:
  random_starts: 0
  reward_time: -15
  reward_progress: 0.05
  reward_fell: -1
  reward_rush: 0
outlearn:
  base: labyrinth-plain
  arenas: 128
puzzle:
  title: The diver
  story: We told it that time is money. It heads straight for the nearest hole.
  lesson: A hole stops the clock. Where playing on costs more than giving up, an agent gives up. Rewards only make sense beside each other.
  stage: labyrinth/03
  controls:
    reward_time:
      title: Pay for each second
      help: Below zero, it is a fine for taking long. The whole line pays about 35.
      values: [-30, -15, -8, -3, -1]
    reward_fell:
      title: Pay for a hole
      help: What it gets for dropping in, which ends the round.
      values: [-30, -10, -3, -1, 0, 5]
  budget: {steps: 122880}
  pass_mark: {success_rate: 0.8, round_seconds: 15}
  stars: {measure: score, two: 5, three: 4.4}
  hints:
    - Add up a slow trip to the finish, and then a quick trip to a hole. Which is the better deal?
    - A hole has to cost more than the seconds that it saves, but not so much that it dares not move.
  solution: {reward_time: -1, reward_fell: -10}
