"""The `xllexeme` command. `commands.py` lists its commands, and `parsing/` adapts click to them."""
