# It is paid a little for taking its time.
behaviors:
  Level:
    max_steps: 100000
environment_parameters:
  reward_time: 0.25
  reward_homing: 0.4
  reward_wrecked: -6
outlearn:
  base: file
  stages: [file/moon-lander]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
