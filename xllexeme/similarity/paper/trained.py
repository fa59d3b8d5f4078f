"""The folder that `similarity train` writes."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from xllexeme.common.errors import UserError, first_line
from xllexeme.similarity.paper.decomposition import DecompositionNetwork
from xllexeme.similarity.paper.spaces import SpaceRecord

FORMAT = 1
_SETTINGS = "similarity.json"
_WEIGHTS = "network.safetensors"
_SIGNS_OF_DAMAGE = (OSError, ValueError, KeyError, TypeError, AttributeError, RuntimeError, SafetensorError)


@dataclass
class Trained:
    """This is what training learned, and how it read words. The fields' names are keys of the stored JSON."""

    network: DecompositionNetwork
    # For each measure of order: the weights of the CNN's score and of that measure, and the bias.
    fusion: dict[str, list[float]]
    space: SpaceRecord
    width: int
    keep_function_words: bool
    senses: bool

    def save(self, folder: Path) -> None:
        """Write the network's weights into an existing folder, and everything else beside them as JSON."""
        settings = {"format": FORMAT, **asdict(self)}
        del settings["network"]
        (folder / _SETTINGS).write_text(json.dumps(settings, indent=2) + "\n")
        save_file(self.network.state_dict(), folder / _WEIGHTS)

    @classmethod
    def load(cls, folder: Path) -> "Trained":
        """Read what `save` wrote, and refuse a folder that is damaged or of another format."""
        if not (folder / _SETTINGS).is_file():
            raise UserError(f"{folder} has no {_SETTINGS}: give --trained what `similarity train` wrote")
        try:
            settings = json.loads((folder / _SETTINGS).read_bytes())
            found = settings.pop("format")
            if found != FORMAT:
                raise ValueError(f"it has format {found}, and this release reads {FORMAT}")
            network = DecompositionNetwork(settings["width"])
            network.load_state_dict(load_file(folder / _WEIGHTS))
            return cls(network.eval(), **settings)
        except _SIGNS_OF_DAMAGE as error:
            raise UserError(f"cannot load {folder}: {first_line(error)}") from error
