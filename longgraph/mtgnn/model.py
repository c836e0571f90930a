"""A trained summarizer: its encoder and its network, on either engine."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from longgraph.document import Document, Sentence
from longgraph.encoding.encoder import Encoder
from longgraph.encoding.runtime import Runtime
from longgraph.errors import ModelError
from longgraph.mtgnn.candidates import outline_of
from longgraph.mtgnn.config import WEIGHTS, Config, load_config
from longgraph.mtgnn.graphs import Graphs, build_graphs, word_pieces
from longgraph.mtgnn.wording import Floats, Wording, wording_of
from longgraph.progress import task

if TYPE_CHECKING:
    from longgraph.mtgnn.network import Mtgnn

Arrays = Graphs[NDArray[Any]]
Embed = Callable[[Sequence[str]], Floats]
_TRACED_CODE = ("network.py", "../graph/messages.py")
_SENTENCES_A_STEP = 512


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the network makes of a document.

    `sentences` are logits of belonging in the summary. The logit that the summary holds word w
    at least k times is `words[w] - word_decay[w] * log(k)`; `pairs` are the same for k = 1.
    The attention is the last layer's mean over heads, for each edge of the two graphs.
    """

    sentences: Floats
    words: Floats
    word_decay: Floats
    pairs: Floats
    link_attention: Floats
    edge_attention: Floats


@dataclass(frozen=True, slots=True)
class Analysis:
    """Some sentences of a document, their graphs, and the network's verdict."""

    sentences: list[Sentence]
    wording: Wording
    graphs: Arrays
    prediction: Prediction


def encoder_of(config: Config, folder: Path, runtime: Runtime) -> Encoder:
    """Return the encoder that the summarizer in `folder` was trained on."""
    name = str(folder / config.encoder) if config.encoder.startswith("./") else config.encoder
    return Encoder(name, runtime, config.revision, config.encoder_layers)


def predict(network: "Mtgnn", graphs: Arrays) -> Prediction:
    """Run the network on torch, on the device that holds it."""
    import torch

    device = network.classifier.weight.device
    with torch.inference_mode():
        output = network(*(torch.from_numpy(array).to(device) for array in graphs))
    return Prediction(*(tensor.cpu().numpy() for tensor in output))


class Model:
    """The summarizer in `folder`. Set `embed` to take sentence vectors from elsewhere."""

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self.folder, self.runtime = folder, runtime
        self.config = load_config(folder)
        self.encoder = encoder_of(self.config, folder, runtime)
        self.embed: Embed = self.encoder.embed

    def analyse(self, document: Document, sentences: list[Sentence]) -> Analysis:
        """Score `sentences`, which are some or all of the document's, in order."""
        texts = [sentence.text for sentence in sentences]
        vectors = []
        with task("Reading sentences", len(texts)) as advance:
            for start in range(0, len(texts), _SENTENCES_A_STEP):
                vectors.append(self.embed(texts[start : start + _SENTENCES_A_STEP]))
                advance(len(vectors[-1]))
        wording = wording_of(texts)
        pieces = word_pieces(wording, self.encoder.tokenizer)
        outline = outline_of(document, sentences)
        graphs = build_graphs(texts, wording, pieces, outline, np.concatenate(vectors))
        return Analysis(sentences, wording, graphs, self._predict(graphs))

    def prepare(self) -> None:
        """Load everything now, compiling it if this is its first use."""
        self.encoder.prepare()
        self._predict  # noqa: B018

    @cached_property
    def _predict(self) -> Callable[[Arrays], Prediction]:
        if self.runtime.engine == "onnx":
            from longgraph.encoding.compiled import CompileError

            try:
                return self._compiled()
            except CompileError as error:
                logging.getLogger("longgraph").warning("%s; it runs on torch instead", error)
        network = self._network().to(self.runtime.device)
        return lambda graphs: predict(network, graphs)

    def _compiled(self) -> Callable[[Arrays], Prediction]:
        from longgraph.encoding.compiled import compiled_session

        files = [self.folder / WEIGHTS, *(Path(__file__).parent / name for name in _TRACED_CODE)]
        key = [repr(self.config), *(hashlib.sha256(file.read_bytes()).digest() for file in files)]
        session = compiled_session("the summarizer", key, self._export)  # type: ignore[arg-type]
        # An ablated network does not use every input.
        names = [node.name for node in session.get_inputs()]
        return lambda graphs: Prediction(
            *session.run(None, {name: getattr(graphs, name) for name in names})
        )

    def _export(self, path: Path) -> None:
        import torch

        from longgraph.encoding.compiled import export_module
        from longgraph.mtgnn.candidates import Outline
        from longgraph.mtgnn.network import Output

        texts = ["Rivers carry silt.", "Silt builds deltas over time.", "Deltas flood."]
        wording = wording_of(texts)
        numbers = np.arange(len(texts))
        graphs = build_graphs(
            texts,
            wording,
            word_pieces(wording, self.encoder.tokenizer),
            Outline("", (), numbers, numbers, numbers),
            np.eye(len(texts), self.config.encoder_width, dtype=np.float32),
        )
        example = {name: torch.from_numpy(array) for name, array in graphs._asdict().items()}
        export_module(self._network(), example, Output._fields, path)

    def _network(self) -> "Mtgnn":
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        from longgraph.mtgnn.network import Mtgnn

        network = Mtgnn(self.config)
        try:
            network.load_state_dict(load_file(self.folder / WEIGHTS))
        except (SafetensorError, RuntimeError) as error:
            raise ModelError(
                f"{self.folder / WEIGHTS} is damaged, or does not belong to its config.json"
            ) from error
        return network.eval()
