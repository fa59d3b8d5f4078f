"""What the commands add to click: checked values, abbreviations, one-line errors and grouped help."""
