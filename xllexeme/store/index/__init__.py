"""The index behind `similar`: short codes of the scored usages' vectors, to which a refresh only adds."""
