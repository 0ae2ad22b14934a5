behaviors:
  Labyrinth:
    hyperparameters: {learning_rate: 3.0e-3}
    network_settings: {hidden_units: 32}
    behavioral_cloning: {strength: 1, samples_per_update: 2048, num_epoch: 2, batch_size: 256}
environment_parameters:
  random_starts: 0
  reward_rush: 0
  reward_time: -1
outlearn:
  base: labyrinth-plain
  arenas: 128
  cloning: {updates_before_ppo: 300, player: person, most_episodes: 3}
puzzle:
  title: Your bad habit
  story: It copies you faithfully, and so it brakes wherever you do. To pass, it has to be much quicker than a person.
  lesson: A copy is at best as good as its teacher. Use your rounds to get it started, and then let its own rewards take over.
  stage: labyrinth/01
  controls:
    imitation_strength:
      title: Obedience
      help: How firmly it is pulled back to your way after each bit of practice.
      values: [0, 0.01, 0.1, 0.2, 0.5, 1, 2]
  budget: {steps: 122880, demonstrations: 3}
  pass_mark: {success_rate: 0.8, mean_score: 3.5, round_seconds: 30}
  stars: {measure: score, two: 3, three: 2.6}
  hints:
    - Practice keeps finding a quicker way. What happens to it next?
    - It has your rounds to start from. After that, let it go.
  solution: {imitation_strength: 0}
