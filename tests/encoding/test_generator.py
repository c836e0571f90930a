import shutil

import pytest
import torch
import transformers

from longgraph.encoding.generator import Generator
from longgraph.encoding.runtime import Runtime
from longgraph.errors import ModelError, UsageError

CPU = Runtime("cpu", "onnx")


@pytest.fixture(scope="module", params=["causal", "sequence to sequence"])
def generator(request, tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("generator")
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(tiny_encoder / "tokenizer.json"), model_max_length=200
    )
    torch.manual_seed(0)
    shared = {"vocab_size": len(tokenizer), "bos_token_id": 2, "eos_token_id": 3, "pad_token_id": 0}
    if request.param == "causal":
        config = transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1, n_positions=200, **shared)
        model = transformers.GPT2LMHeadModel(config)
    else:
        sizes = {"d_model": 8, "d_kv": 8, "d_ff": 8, "num_layers": 1, "num_heads": 1}
        config = transformers.T5Config(decoder_start_token_id=9, **sizes, **shared)
        model = transformers.T5ForConditionalGeneration(config)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Generator(str(folder), CPU)


def test_it_says_how_many_passages_fitted_and_leaves_out_the_prompt(generator):
    text, used = generator.write("who pays", ["the tenant pays rent " * 5] * 12)
    assert 1 < used < 12
    assert "tenant pays" not in text


def test_a_passage_too_long_is_cut_and_a_question_too_long_is_refused(generator):
    assert generator.write("who pays", ["water " * 900])[1] == 1
    with pytest.raises(UsageError, match="too long"):
        generator.write("who " * 300, ["water"])


def test_a_model_that_cannot_write_is_refused(tiny_encoder, tmp_path):
    with pytest.raises(ModelError, match="write text"):
        Generator(str(shutil.copytree(tiny_encoder, tmp_path / "encoder")), CPU)
