behaviors:
  Level:
    hyperparameters: {batch_size: 256, learning_rate: 5.0e-3, num_epoch: 4}
    network_settings:
      hidden_units: 32
      num_layers: 1
      memory: {memory_size: 0, sequence_length: 1}
outlearn:
  base: file
  arenas: 32
puzzle:
  title: Goldfish
  story: It sees which door is lit. By the time that it may move, the light is out, and it has no idea.
  lesson: An agent with no memory knows only what it senses now. A memory learns what to keep only if it studies the cue and the choice together.
  stage: file/hidden-door
  controls:
    memory_size:
      title: Memory
      help: How many numbers it carries from one decision to the next.
      values: [0, 2, 64]
      labels: [None, 2 numbers, 64 numbers]
    sequence_length:
      title: Span of study
      help: How many decisions in a row it studies at once. It makes ten in a second.
      values: [1, 2, 4, 32]
  budget: {steps: 24576}
  pass_mark: {success_rate: 0.7}
  stars: {measure: success_rate, two: 0.9, three: 1}
  hints:
    - When it is let go, what can it sense that tells one door from another?
    - The light goes out ten decisions before it may move. Its studies must reach back that far.
  solution: {memory_size: 64, sequence_length: 32}
