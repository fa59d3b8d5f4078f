"""The default method: the encoder's vector of a usage against those of its senses."""
