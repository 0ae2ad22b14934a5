# Where the aim is to last, being paid for each moment is just what is wanted, so it looks far ahead.
behaviors:
  CartPole:
    reward_signals:
      gail: {gamma: 0.98, learning_rate: 1.0e-3}
