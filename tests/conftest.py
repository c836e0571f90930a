"""Tiny models built on the spot, and the command line run in process."""

import os
import string

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

import longgraph.cli.app

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

WORDS = """the a an of in on to and is are was were by for with we it this that what which who when
how water river bridge tenant rent pays notice days cat dog bird tree stone city ship engine
model results method study data show found""".split()  # noqa: SIM905


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """Keep compiled models out of the user's cache, unless the caller names one."""
    with pytest.MonkeyPatch.context() as patch:
        if "LONGGRAPH_CACHE" not in os.environ:
            patch.setenv("LONGGRAPH_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def build_model(folder, architecture, **config):
    """Save a seeded two-layer BERT of width 32 that spells unknown words letter by letter."""
    import torch
    import transformers
    from tokenizers.implementations import BertWordPieceTokenizer

    transformers.logging.disable_progress_bar()
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation]
    pieces = dict.fromkeys([*pieces, *(f"##{letter}" for letter in letters), *WORDS])
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        **config,
    )
    model = getattr(transformers, architecture)(config)
    # Words must outweigh positions, so that texts that share words get similar vectors.
    model.get_input_embeddings().weight.data *= 20
    model.save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertWordPieceTokenizer(vocabulary).save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return build_model(tmp_path_factory.mktemp("encoder"), "BertModel")


@pytest.fixture(scope="session")
def tiny_reranker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reranker")
    return build_model(folder, "BertForSequenceClassification", num_labels=1)


@pytest.fixture(scope="session")
def tiny_reader(tmp_path_factory):
    return build_model(tmp_path_factory.mktemp("reader"), "BertForQuestionAnswering")


@pytest.fixture
def cli():
    """`cli("ask", index, "why?")` returns a result with exit_code, stdout and stderr."""

    def run(*arguments, stdin=None):
        arguments = [str(argument) for argument in arguments]
        return CliRunner().invoke(longgraph.cli.app.app, arguments, stdin, catch_exceptions=False)

    return run
