behaviors:
  CartPole:
    reward_signals:
      extrinsic:
        gamma: 0.97
        strength: 0.1
outlearn:
  base: cartpole-plain
  description: Reaches the Unity tutorial's reward of 49.75 out of 50.
  goal:
    mean_reward: 49.75
