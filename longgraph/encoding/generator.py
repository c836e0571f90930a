"""A local language model that writes an answer from passages. It always runs on torch."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from longgraph.encoding.hub import fetch
from longgraph.encoding.runtime import Runtime
from longgraph.encoding.tokens import encodable, longest_input
from longgraph.encoding.torch_engine import silence_transformers
from longgraph.errors import ModelError, UsageError

_NEW_TOKENS = 96
_LONGEST_PROMPT = 2048
_PROMPT = "Answer the question from the passages.\n\n{passages}\n\nQuestion: {question}\nAnswer:"


class Generator:
    """A sequence-to-sequence or causal model, decoded greedily so that answers repeat."""

    def __init__(self, name: str, runtime: Runtime) -> None:
        self.name = name
        pretrained = fetch(name)
        silence_transformers()
        self._is_causal = not pretrained.settings("config.json").get("is_encoder_decoder")
        loader: Any = getattr(
            transformers, "AutoModelForCausalLM" if self._is_causal else "AutoModelForSeq2SeqLM"
        )
        local = {"trust_remote_code": False, "local_files_only": True}
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
                pretrained.folder, **local
            )
            model, report = loader.from_pretrained(
                pretrained.folder,
                dtype="auto" if runtime.device == "cuda" else torch.float32,
                use_safetensors=True,
                output_loading_info=True,
                **local,
            )
        except (OSError, ValueError, RuntimeError, SafetensorError) as error:
            cause = str(error).strip().splitlines()[0]
            raise ModelError(f"cannot load {name} as a generator: {cause}") from error
        if report["missing_keys"]:
            raise ModelError(f"the model {name} was not trained to write text; choose another")
        self._model = model.eval().to(runtime.device)
        room = longest_input(pretrained) - _NEW_TOKENS * self._is_causal
        self._room = min(room, _LONGEST_PROMPT)

    def write(self, question: str, passages: Sequence[str]) -> tuple[str, int]:
        """Return an answer, and how many of the passages fitted into the model's input."""
        used = len(passages)
        while len(prompt := self._prompt(question, passages[:used])) > self._room and used > 1:
            used -= 1
        first = passages[0]
        while len(prompt) > self._room:
            if not first:
                raise UsageError(f"the question is too long for {self.name}")
            first = first[: len(first) * 3 // 4]
            prompt = self._prompt(question, [first])
        ids = torch.tensor([prompt], device=self._model.device)
        with torch.inference_mode():
            output = self._model.generate(
                ids,
                attention_mask=torch.ones_like(ids),
                max_new_tokens=_NEW_TOKENS,
                do_sample=False,
            )[0]
        written = output[len(prompt) :] if self._is_causal else output
        text: str = self._tokenizer.decode(written, skip_special_tokens=True)
        # A model that was not tuned to stop goes on to invent the next question.
        return text.split("\nQuestion:")[0].strip(), used

    def _prompt(self, question: str, passages: Sequence[str]) -> list[int]:
        text = encodable(_PROMPT.format(passages="\n\n".join(passages), question=question))
        is_chat = bool(self._tokenizer.chat_template)
        if is_chat:
            text = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": text}], tokenize=False, add_generation_prompt=True
            )
        ids: list[int] = self._tokenizer(text, add_special_tokens=not is_chat)["input_ids"]
        return ids
