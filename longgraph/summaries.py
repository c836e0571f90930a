"""Summaries of files, folders and indexes: `longgraph.summarize` and what stands behind it."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from longgraph.document import Document, Sentence, Span
from longgraph.encoding.encoder import Encoder
from longgraph.encoding.hub import ENCODER
from longgraph.encoding.runtime import Device, Engine, choose_runtime
from longgraph.encoding.shipped import shipped_model
from longgraph.errors import UsageError
from longgraph.mtgnn.candidates import candidates
from longgraph.mtgnn.focus import focus
from longgraph.mtgnn.model import Analysis, Model
from longgraph.mtgnn.selection import Budget, select, sigmoid
from longgraph.mtgnn.wording import words_of
from longgraph.sources import Sources
from longgraph.stop_words import STOP_WORDS

_LONGEST_TOPIC = 2000
_ENGLISH = 0.12
"""English prose has three times this share of English function words, and other languages half."""
logger = logging.getLogger("longgraph")


@dataclass(frozen=True, slots=True)
class Summary:
    """Sentences in document order. A score is between 0 and 1, and more is better."""

    source: str
    title: str | None
    sentences: tuple[Span, ...]


def summarize(
    path: str | os.PathLike[str],
    top: int = 6,
    *,
    words: int | None = None,
    about: str | None = None,
    within: str | None = None,
    with_abstract: bool = False,
    model: str | os.PathLike[str] | None = None,
    password: str | None = None,
    ocr: bool = False,
    device: Device = "auto",
    engine: Engine = "auto",
) -> Summary:
    """Choose a document's `top` sentences, or as many as fit in `words`.

    `path` may be a folder or an index, if `about` names a topic or the glob `within` picks out
    one document. The model stays loaded between calls.
    """
    if top < 1 or (words is not None and words < 1):
        raise UsageError("a summary needs at least one sentence; give a length of 1 or more")
    budget = Budget(top, words)
    summarizer = _loaded(Path(model).resolve() if model else None, device, engine)
    sources = Sources(path, within, password, ocr)
    if about is not None:
        return summarizer.about(about, sources.name, sources.near(about), budget, with_abstract)
    return summarizer.summarize(sources.only(), budget, with_abstract)


class Summarizer:
    """The shipped model, or the one in `folder`. Nothing is loaded until it is needed."""

    def __init__(
        self, folder: Path | None = None, device: Device = "auto", engine: Engine = "auto"
    ) -> None:
        self._folder = folder or shipped_model("summarizer")
        self._runtime = choose_runtime(device, engine)

    @cached_property
    def model(self) -> Model:
        return Model(self._folder, self._runtime)

    @cached_property
    def topic_encoder(self) -> Encoder:
        return Encoder(ENCODER, self._runtime)

    def analyse(self, document: Document, with_abstract: bool = False) -> Analysis:
        """Score every sentence that a summary may draw on."""
        sentences = candidates(document, with_abstract)
        _check_language(document.source, sentences)
        return self.model.analyse(document, sentences)

    def summarize(self, document: Document, budget: Budget, with_abstract: bool = False) -> Summary:
        """Summarize one document."""
        return summary_of(document, self.analyse(document, with_abstract), budget)

    def about(
        self,
        topic: str,
        source: str,
        documents: Iterable[Document],
        budget: Budget,
        with_abstract: bool = False,
    ) -> Summary:
        """Summarize what the documents, which go by the name `source`, say about a topic."""
        if not words_of(topic) or len(topic) > _LONGEST_TOPIC:
            raise UsageError(f"the topic must hold a word, and at most {_LONGEST_TOPIC} characters")
        documents = list(documents)
        choices = focus(
            topic,
            documents,
            lambda document: candidates(document, with_abstract, with_appendices=True),
            budget,
            self.model,
            self.topic_encoder,
        )
        if not any(choice.on_topic for choice in choices):
            logger.warning("%s: nothing seems to be about that; these come closest", source)
        spans = (_span(each.document, each.sentence, max(each.closeness, 0)) for each in choices)
        return Summary(source, documents[0].title if len(documents) == 1 else None, tuple(spans))


_loaded = lru_cache(maxsize=1)(Summarizer)


def summary_of(document: Document, analysis: Analysis, budget: Budget) -> Summary:
    """Choose among scored sentences."""
    texts = [sentence.text for sentence in analysis.sentences]
    chosen = select(texts, analysis.wording, analysis.prediction, budget)
    scores = sigmoid(analysis.prediction.sentences)
    spans = (_span(document, analysis.sentences[at], float(scores[at])) for at in chosen)
    return Summary(document.source, document.title, tuple(spans))


def _span(document: Document, sentence: Sentence, score: float) -> Span:
    place = (sentence.page, sentence.section, sentence.start, sentence.end)
    return Span(sentence.text, document.source, *place, round(score, 4))


def _check_language(source: str, sentences: list[Sentence]) -> None:
    sample = sentences[:: 1 + len(sentences) // 200]
    words = [word for sentence in sample for word in words_of(sentence.text.lower())]
    # Single letters and "a" are words in many languages.
    english = sum(word in STOP_WORDS and len(word) > 1 for word in words)
    if len(words) >= 30 and english < _ENGLISH * sum(word.isalpha() for word in words):
        logger.warning(
            "%s: this does not look like English, the only language that the model was trained on",
            source,
        )
