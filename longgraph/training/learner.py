"""The summarizer as it is trained: its first weights, its loss, and the encoder if that learns."""

from dataclasses import replace
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from longgraph.encoding.encoder import Encoder
from longgraph.encoding.tokens import encodable, load_tokenizer
from longgraph.encoding.torch_engine import Network, batches
from longgraph.mtgnn.config import WEIGHTS, Config, GraphChoice
from longgraph.mtgnn.graphs import Graphs, from_vectors
from longgraph.mtgnn.network import Mtgnn, Output
from longgraph.mtgnn.wording import words_of
from longgraph.training.examples import Example

_COUNTS = (1, 2, 3, 5, 8, 13)
"""For each word, the network is asked whether the summary holds it at least this often."""
_RATES = {"network": 3e-3, "matrices": 4e-3, "pieces": 3e-3, "encoder": 2e-5}
_DECAY = 0.05


def _is_hidden_matrix(weight: Tensor) -> bool:
    """Muon trains these to a lower dev loss than Adam does. It does not suit narrow outputs."""
    return weight.ndim == 2 and min(weight.shape) > 10


class Learner(nn.Module):
    """An untrained `Mtgnn` whose word vectors start as the encoder's input embeddings."""

    def __init__(
        self, encoder: Encoder, layers: int | None, graphs: GraphChoice, fine_tune: bool
    ) -> None:
        super().__init__()
        transformer = Network(encoder.pretrained, "states", layers)
        table = transformer.model.get_input_embeddings().weight.detach()
        width = transformer.model.config.hidden_size if fine_tune else encoder.dimension
        self.config = Config(
            encoder.name, encoder.revision, layers, width, len(table), graphs=graphs
        )
        self.network = Mtgnn(self.config)
        # The paper starts from GloVe. These are the table's principal components.
        table = functional.normalize(table - table.mean(dim=0), dim=1)
        reduced = table @ torch.linalg.eigh(table.T @ table).eigenvectors[:, -self.config.width :]
        padding = (0, self.config.width - reduced.shape[1])
        self.network.pieces.weight.data = functional.pad(0.5 * reduced / reduced.std(), padding)
        self.encoder = transformer if fine_tune else None
        self.tokenizer = load_tokenizer(encoder.pretrained)
        self.tokenizer.enable_truncation(encoder.max_tokens)

    def optimizers(self) -> list[torch.optim.Optimizer]:
        """Return the optimizers. Each group's `peak` is its highest learning rate."""
        table = self.network.pieces.weight
        dense = [weight for weight in self.network.parameters() if weight is not table]
        rest = [weight for weight in dense if not _is_hidden_matrix(weight)]
        groups = [{"params": rest, "peak": _RATES["network"]}]
        if self.encoder:
            groups.append({"params": list(self.encoder.parameters()), "peak": _RATES["encoder"]})
        return [
            torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=_DECAY, fused=True),
            torch.optim.Muon(
                [{"params": list(filter(_is_hidden_matrix, dense)), "peak": _RATES["matrices"]}],
                weight_decay=_DECAY,
                adjust_lr_fn="match_rms_adamw",
            ),
            torch.optim.SparseAdam([{"params": [table], "peak": _RATES["pieces"]}]),
        ]

    def forward(self, example: Example) -> Output:
        device = self.network.classifier.weight.device
        arrays, vectors = example.graphs._asdict(), None
        if self.encoder:
            vectors = self._encode(self.encoder, example.texts)
            arrays |= from_vectors(vectors.detach().cpu().numpy(), example.graphs.sentence_segment)
        graphs = Graphs(*(torch.from_numpy(array).to(device) for array in arrays.values()))
        output: Output = self.network(
            *(graphs if vectors is None else graphs._replace(vectors=vectors))
        )
        return output

    def _encode(self, encoder: Network, texts: list[str]) -> Tensor:
        """Equations 1 and 2 with gradients: the mean of each sentence's token states."""
        inputs = self.tokenizer.encode_batch([encodable(text) for text in texts])
        rows, order = [], []
        for batch in batches(inputs, encoder.model.device.type):
            padded = encoder.pad([inputs[at] for at in batch])
            # Recomputed in the backward pass, so memory does not grow with the document.
            states = checkpoint(encoder, *padded.values(), use_reentrant=False)
            rows.append((states * padded["attention_mask"][:, :, None]).sum(dim=1))
            order += batch
        return functional.normalize(torch.cat(rows)[torch.tensor(order).argsort()], dim=1)

    def loss(self, example: Example) -> Tensor:
        """Cross-entropy on the sentences' labels, and on the summary's words and pairs."""
        output = self(example)

        def entropy(logits: Tensor, targets: Tensor) -> Tensor:
            return functional.binary_cross_entropy_with_logits(
                logits, targets.to(logits), reduction="sum"
            )

        counts = torch.tensor(_COUNTS)
        decay = output.word_decay[:, None] * counts.log().to(output.words)
        held = torch.from_numpy(example.word_counts)[:, None] >= counts
        words = entropy(output.words[:, None] - decay, held)
        pairs = entropy(output.pairs[1:], torch.from_numpy(example.pair_counts[1:] > 0))
        sentences = entropy(output.sentences, torch.from_numpy(example.labels))
        # Every term grows with the summary, and long summaries must not drown the rest.
        return (4 * sentences + words + pairs) / (100 + len(words_of(example.summary)))

    def save(self, folder: Path) -> None:
        """Write what `summarize --model` reads."""
        config = self.config
        if self.encoder:
            self.encoder.model.save_pretrained(folder / "encoder")
            self.tokenizer.save(str(folder / "encoder" / "tokenizer.json"))
            config = replace(config, encoder="./encoder", revision=None, encoder_layers=None)
        weights = {name: value.cpu().half() for name, value in self.network.state_dict().items()}
        draft = folder / f"{WEIGHTS}.draft"
        draft.write_bytes(save(weights))
        draft.replace(folder / WEIGHTS)
        config.save(folder)
