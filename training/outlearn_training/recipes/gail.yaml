# Laid over any recipe by --with gail.
behaviors:
  Aid:
    reward_signals:
      gail:
        strength: 0.1
        gamma: 0.97
        learning_rate: 1.0e-3
        network_settings: {hidden_units: 64, normalize: true}
