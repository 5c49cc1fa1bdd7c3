"""Fine-tuning the small model that reads any phrase. It needs the `lm` extra."""
