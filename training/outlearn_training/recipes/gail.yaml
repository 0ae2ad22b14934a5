# Laid over any recipe by --with gail.
behaviors:
  Aid:
    reward_signals:
      gail:
        strength: 0.1
        gamma: 0.9  # it is paid for each moment, so a longer view teaches it to put off the finish
        learning_rate: 1.0e-2
        network_settings: {hidden_units: 32, normalize: true}
