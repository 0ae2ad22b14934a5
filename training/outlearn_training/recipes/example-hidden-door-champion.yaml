# Every second costs it.
behaviors:
  Level:
    network_settings:
      memory: {memory_size: 64, sequence_length: 64}
    max_steps: 150000
environment_parameters:
  reward_time: -0.2
outlearn:
  base: file
  stages: [file/hidden-door]
  seed: 1
  keep: last
  evaluation_interval: 10000000
  goal: {episodes: 100}
