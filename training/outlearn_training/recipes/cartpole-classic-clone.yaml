# Laid on last by --method clone. Cloning keeps weights small, so these tiny observations must be scaled up.
behaviors:
  CartPole:
    network_settings:
      normalize: true
outlearn:
  description: Copies the stage's demonstrations.
