"""Find the words whose meaning changed in a dated text archive."""

from typing import TYPE_CHECKING

from xllexeme.common.errors import UserError
from xllexeme.common.lazy import on_first_use
from xllexeme.common.release import VERSION

if TYPE_CHECKING:
    from xllexeme.api import Store
    from xllexeme.encoder.encoder import Encoder
    from xllexeme.inspection.survey import inspect
    from xllexeme.pipeline.run import run

__version__ = VERSION
__all__ = ["Encoder", "Store", "UserError", "inspect", "run"]

_HOMES = {"Encoder": "encoder.encoder", "Store": "api", "inspect": "inspection.survey", "run": "pipeline.run"}
__getattr__ = on_first_use(__name__, _HOMES)
