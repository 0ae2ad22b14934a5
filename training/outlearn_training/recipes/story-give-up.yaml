# The three story recipes share a learner, and differ only in their rewards and in how long they run.
behaviors:
  Labyrinth:
    max_steps: 500000
environment_parameters:
  random_starts: 0
  reward_time: -1
  reward_fell: -1
  reward_new_cell: 0
outlearn:
  base: blind
  description: Time costs and nothing pays on the way. Watch it dive into the nearest hole.
  stages: ["labyrinth/0*", labyrinth/custom]
  evaluation_interval: 250000
  goal: {episodes: 24}
