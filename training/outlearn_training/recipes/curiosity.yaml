# Laid over any recipe by --with curiosity.
behaviors:
  Aid:
    reward_signals:
      curiosity:
        strength: 0.01
        gamma: 0.99
        learning_rate: 1.0e-3
        network_settings: {hidden_units: 32, num_layers: 1}
