# The judge's reward keeps changing, and the stage's own large steps would chase it to and fro.
behaviors:
  CartPole:
    hyperparameters: {learning_rate: 3.0e-3, batch_size: 512}
    network_settings: {normalize: true}
    reward_signals:
      gail: {gamma: 0.95}
outlearn:
  arenas: 128
