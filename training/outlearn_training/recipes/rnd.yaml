# Laid over any recipe by --with rnd.
behaviors:
  Aid:
    reward_signals:
      rnd:
        strength: 0.01
        gamma: 0.99
        learning_rate: 3.0e-4
        network_settings: {hidden_units: 64}
