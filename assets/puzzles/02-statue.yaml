behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 3.0e-3}
    network_settings: {hidden_units: 32}
environment_parameters:
  random_starts: 0
  reward_progress: 0
  reward_time: 0
  reward_rush: 0
  reward_finished: 0
outlearn:
  base: labyrinth-plain
  arenas: 128
puzzle:
  title: The statue
  story: It has found a perfect way never to fall into a hole. It does not go anywhere.
  lesson: With only penalties, doing nothing is the best plan. A small reward for each bit of the way gets it moving. That is called reward shaping.
  stage: labyrinth/03
  controls:
    reward_progress:
      title: Pay for getting on
      help: What it gets for each millimetre along the line. A hole costs 5.
      values: [0, 0.003, 0.01, 0.02, 0.05, 0.1, 0.5, 1, 3]
  budget: {steps: 122880}
  pass_mark: {success_rate: 0.8, round_seconds: 15}
  stars: {measure: score, two: 4.6, three: 4.3}
  hints:
    - Moving risks a hole. What does it gain by moving?
    - Pay too little and it stays put. Pay too much and a hole no longer scares it.
    - Try 0.05 or 0.1 for a millimetre.
  solution: {reward_progress: 0.05}
