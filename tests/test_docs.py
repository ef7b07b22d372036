from tests.docs.reader import examples

__all__ = ["examples"]
