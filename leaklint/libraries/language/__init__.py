"""Language models: their data sets, trainers, prompts and retrieval."""
