environment_parameters:
  head_start: 40
outlearn:
  base: cartpole-balance
  description: Practises in the thick of the storm, and learns to lean into a gust.
