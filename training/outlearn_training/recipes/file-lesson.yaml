# A lesson of the pupil's, laid over the stage's own recipe.
behaviors:
  Lesson:
    max_steps: 60000
outlearn:
  cloning: {updates_before_ppo: 500}
  evaluation_interval: 16384
  goal: {episodes: 24}
