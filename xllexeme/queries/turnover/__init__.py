"""Words that appear or disappear. They have no score, since one period holds too few usages to compare."""
