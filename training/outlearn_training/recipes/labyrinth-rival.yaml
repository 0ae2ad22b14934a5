behaviors:
  Labyrinth:
    max_steps: 1000000
environment_parameters:
  reward_progress: 0.02
  reward_rush: -1.2
  reward_fell: -4
outlearn:
  base: labyrinth-rookie
  description: Longer training in which hurrying costs less and a fall costs more.
  stages: [labyrinth/random]
