environment_parameters:
  reward_time: 0
outlearn:
  base: story-give-up
  description: Holes cost and time is free. Watch it stay near the start until time runs out.
  stages: ["labyrinth/0*", labyrinth/custom]
