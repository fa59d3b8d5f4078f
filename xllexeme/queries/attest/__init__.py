"""The first attestations of a word's senses."""
