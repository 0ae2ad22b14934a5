behaviors:
  Labyrinth:
    max_steps: 1500000
environment_parameters:
  reward_new_cell: 0.15
outlearn:
  base: story-give-up
  description: Time and holes cost, but new ground pays. On board 02 it explores, finishes, then hurries.
  stages: ["labyrinth/0*", labyrinth/custom]
