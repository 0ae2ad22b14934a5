# Laid over any recipe by --with memory.
behaviors:
  Aid:
    network_settings:
      memory: {memory_size: 64, sequence_length: 64}
