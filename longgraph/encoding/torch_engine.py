"""The reference engine: a Hugging Face model on torch, in batches, on the CPU or CUDA."""

import inspect
import logging
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from longgraph.encoding.hub import Pretrained
from longgraph.encoding.tokens import Head, Tokens
from longgraph.errors import ModelError

_CLASSES = {
    "states": "AutoModel",
    "score": "AutoModelForSequenceClassification",
    "span": "AutoModelForQuestionAnswering",
}
_BATCH_TOKENS = {"cpu": 2048, "cuda": 32768}


def silence_transformers() -> None:
    """Keep load reports and progress bars off the terminal."""
    transformers.logging.set_verbosity(logging.CRITICAL)
    transformers.logging.disable_progress_bar()


class Network(nn.Module):
    """A pretrained model with one output: token states, a score, or start and end logits."""

    def __init__(
        self, pretrained: Pretrained, head: Head, layers: int | None = None, **options: Any
    ) -> None:
        super().__init__()
        silence_transformers()
        if layers:
            options["num_hidden_layers"] = layers
        try:
            self.model, report = getattr(transformers, _CLASSES[head]).from_pretrained(
                pretrained.folder,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                local_files_only=True,
                output_loading_info=True,
                **options,
            )
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            cause = str(error).strip().splitlines()[0]
            raise ModelError(f"cannot load the model {pretrained.name}: {cause}") from error
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ModelError(
                f"the model {pretrained.name} was not trained for this: it has no {missing[0]}"
            )
        if self.model.config.is_encoder_decoder and head == "states":
            self.model = self.model.get_encoder()
        self.head = head
        self.has_types = "token_type_ids" in inspect.signature(self.model.forward).parameters
        self.has_types &= getattr(self.model.config, "type_vocab_size", 0) > 1

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        types = {"token_type_ids": token_type_ids} if self.has_types else {}
        output = self.model(input_ids=input_ids, attention_mask=attention_mask, **types)
        if self.head == "span":
            return torch.stack([output.start_logits, output.end_logits], dim=-1)
        result: Tensor = output.logits if self.head == "score" else output.last_hidden_state
        return result

    def pad(self, batch: Sequence[Tokens]) -> dict[str, Tensor]:
        """Stack inputs into the arguments of `forward`."""
        padding = self.model.config.pad_token_id or 0
        columns = {
            "input_ids": ([tokens.ids for tokens in batch], padding),
            "attention_mask": ([[1] * len(tokens.ids) for tokens in batch], 0),
            "token_type_ids": ([tokens.type_ids for tokens in batch], 0),
        }
        return {
            name: pad_sequence([torch.tensor(row) for row in rows], True, fill).to(
                self.model.device
            )
            for name, (rows, fill) in columns.items()
        }


def batches(inputs: Sequence[Tokens], device: str) -> Iterator[list[int]]:
    """Group positions of `inputs` by length, so that little of a batch is padding."""
    order = sorted(range(len(inputs)), key=lambda position: -len(inputs[position].ids))
    start = 0
    while start < len(order):
        size = max(1, _BATCH_TOKENS[device] // len(inputs[order[start]].ids))
        yield order[start : start + size]
        start += size


class TorchEngine:
    """Runs a `Network` for inference; in half precision on CUDA."""

    def __init__(self, network: Network, device: str) -> None:
        self.network = network.eval().to(device)
        self.device = device

    def run(self, inputs: Sequence[Tokens]) -> list[NDArray[np.float32]]:
        results = {}
        for batch in batches(inputs, self.device):
            try:
                with (
                    torch.inference_mode(),
                    torch.autocast(self.device, torch.float16, enabled=self.device == "cuda"),
                ):
                    output = self.network(**self.network.pad([inputs[at] for at in batch]))
            except torch.OutOfMemoryError as error:
                raise ModelError("the GPU is out of memory; use --device cpu") from error
            for at, row in zip(batch, output.float().cpu().numpy(), strict=True):
                results[at] = row if self.network.head == "score" else row[: len(inputs[at].ids)]
        return [results[at] for at in range(len(inputs))]
