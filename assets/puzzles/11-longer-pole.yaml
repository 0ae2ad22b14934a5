behaviors:
  CartPole:
    hyperparameters: {batch_size: 512, learning_rate: 0.01, lambd: 0.95, num_epoch: 2}
    network_settings: {hidden_units: 32}
environment_parameters:
  pole_length: {sampler_type: uniform, sampler_parameters: {min_value: 0.5, max_value: 0.5}}
outlearn:
  base: cartpole-balance
  arenas: 128
puzzle:
  title: A longer pole
  story: It is perfect in practice, with a short pole. The exam's poles are from 4 to 8 metres long.
  lesson: An agent is only ready for what it has met. Varying the world in practice, which is called domain randomisation, gets robots out of simulators.
  stage: cartpole/balance
  controls:
    pole_length_max:
      title: Longest practice pole
      help: Each practice round has a pole between the shortest and this.
      values: [0.5, 0.6, 0.75, 1, 1.25, 1.5, 6, 8]
  budget: {steps: 204800}
  pass_mark: {success_rate: 0.8, physics: {pole_length: [4, 8]}}
  stars: {measure: score, two: 870, three: 900}
  hints:
    - A long pole falls slowly, and takes a much longer push to catch.
    - Let it practise with poles as long as the exam's.
  solution: {pole_length_max: 6}
