# For a level with two seats. Any agent soon beats random moves, so the last is kept, and not the best tested.
behaviors:
  Level:
    max_steps: 600000
    self_play:
      save_steps: 30000
      swap_steps: 1000
      window: 10
      play_against_latest_model_ratio: 0.5
environment_parameters:
  points: 1
outlearn:
  base: file
  description: Learns by playing itself, and its earlier selves.
  keep: last
  evaluation_interval: 100000
  goal: {episodes: 48}
