"""Date texts by their language, and find the documents whose date is wrong.

Each function takes its command's options as keyword arguments, and gives rows as dictionaries.
"""

from typing import TYPE_CHECKING

from xllexeme.common.lazy import on_first_use

if TYPE_CHECKING:
    from xllexeme.dating.api import Dater, audit, control, evaluate, features, train

__all__ = ["Dater", "audit", "control", "evaluate", "features", "train"]

__getattr__ = on_first_use(__name__, dict.fromkeys(__all__, "api"))
