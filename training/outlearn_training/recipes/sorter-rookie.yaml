behaviors:
  Sorter:
    max_steps: 2500000
environment_parameters:
  reward_haste: -0.02
outlearn:
  base: sorter-paired
  description: The shipped rookie, taught to dislike speed.
  stages: [sorter/20]
  seed: 0
  goal: {success_rate: 0.9}
