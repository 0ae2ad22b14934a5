behaviors:
  Hockey:
    max_steps: 2200000
outlearn:
  description: Learns by playing itself, and its earlier selves.
  base: hockey-plain
  evaluation_interval: 275000
