# A lesson of the pupil's, laid over the stage's own recipe.
behaviors:
  Lesson:
    max_steps: 32000
outlearn:
  cloning: {updates_before_ppo: 500}
  evaluation_interval: 8000
  goal: {episodes: 12}
