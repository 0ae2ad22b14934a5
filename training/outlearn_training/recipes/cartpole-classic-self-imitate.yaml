# Laid over self-imitate.yaml on cartpole/classic. It has no goal to stop at: early generations pass
# 500 rounds in a row and still drop the pole now and then.
behaviors:
  SelfImitation:
    network_settings:
      hidden_units: 32
    max_steps: 2000000
environment_parameters:
  reward_points: null
  reward_fell: null
  reward_hit_wall: null
outlearn:
  description: Keeps Gymnasium's pole up by copying its own best episodes.
  self_imitation:
    episodes: 1000
    keep: 0.1
    updates: 200
  evaluation_interval: 400000
  goal:
    episodes: 500
