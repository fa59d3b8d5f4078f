from tests.queries.stores import built, store

__all__ = ["built", "store"]
