"""A memory on the tiny encoder, and graphs of texts built with it."""

import pytest

from longgraph.encoding.reranker import Reranker
from longgraph.encoding.runtime import Runtime
from longgraph.hsgm.answerer import Answerer
from longgraph.hsgm.memory import Memory
from longgraph.reading.files import read_bytes
from longgraph.training.memory_graph import HeldGraph, encode_documents

ONNX = Runtime("cpu", "onnx")


@pytest.fixture(scope="session")
def memory(tiny_encoder):
    return Memory.create(str(tiny_encoder), ONNX)


@pytest.fixture(scope="session")
def answerer(memory, tiny_reranker):
    result = Answerer(memory)
    result.reranker = Reranker(str(tiny_reranker), ONNX)
    return result


@pytest.fixture(scope="session")
def graph_of(memory):
    """`graph_of({"a.txt": text})` holds those files, on the tiny memory or on `using`."""

    def build(texts, using=memory):
        documents = [read_bytes(text.encode(), source) for source, text in texts.items()]
        return HeldGraph(using, encode_documents(using, documents))

    return build
