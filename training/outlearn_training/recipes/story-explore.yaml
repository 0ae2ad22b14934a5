behaviors:
  Labyrinth:
    max_steps: 1500000
environment_parameters:
  reward_new_cell: 0.15
outlearn:
  base: story-give-up
  description: Time and holes cost, but new ground pays. Watch it explore, finish, then hurry.
  stages: ["labyrinth/0*", labyrinth/custom]
