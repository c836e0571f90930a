"""A pretrained transformer on whichever engine the runtime names, loaded when first run."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from longgraph.encoding.hub import Pretrained
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.tokens import Head, Tokens

if TYPE_CHECKING:
    from longgraph.encoding.onnx_engine import OnnxEngine
    from longgraph.encoding.torch_engine import TorchEngine


class Transformer:
    """The model's first `layers` layers, or all of them, under `head`."""

    def __init__(
        self, pretrained: Pretrained, head: Head, runtime: Runtime, layers: int | None = None
    ) -> None:
        self.pretrained = pretrained
        self.head = head
        self.runtime = runtime
        self.layers = layers
        self._engine: OnnxEngine | TorchEngine | None = None

    def run(self, inputs: Sequence[Tokens]) -> list[NDArray[np.float32]]:
        """Return each input's output, in order."""
        return self.prepare().run(inputs) if inputs else []

    def prepare(self) -> "OnnxEngine | TorchEngine":
        """Load the model now, compiling it if this is its first use."""
        if self._engine is None and self.runtime.engine == "onnx":
            from longgraph.encoding.compiled import CompileError
            from longgraph.encoding.onnx_engine import OnnxEngine

            try:
                self._engine = OnnxEngine(self.pretrained, self.head, self.layers)
            except CompileError as error:
                logging.getLogger("longgraph").warning("%s; it runs on torch instead", error)
        if self._engine is None:
            from longgraph.encoding.torch_engine import Network, TorchEngine

            network = Network(self.pretrained, self.head, self.layers)
            self._engine = TorchEngine(network, self.runtime.device)
        return self._engine
