behaviors:
  CartPole:
    hyperparameters:
      learning_rate: 2.0e-2
    network_settings:
      hidden_units: 64
    time_horizon: 16
# Gymnasium pays only for lasting, so a cart that drifts towards a wall would learn of it 400 ticks later.
environment_parameters:
  reward_points: 2
  reward_fell: -20
  reward_hit_wall: -20
outlearn:
  base: cartpole-plain
  description: Keeps Gymnasium's pole up for all 500 ticks.
