outlearn:
  base: blind
  description: The blind opponent's own training.
  stages: [labyrinth/03]
  seed: 0
  goal:
    success_rate: 0.98
    episodes: 200
