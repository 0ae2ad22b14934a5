"""Pictures, clips and the camera of the Gymnasium environments."""
