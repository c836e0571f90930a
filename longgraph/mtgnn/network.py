"""MTGNN-SUM's network, Equations 3 to 10. Equations 1 and 2 are the encoder's.

Beyond the paper, it also says which words and pairs of words a summary is likely to hold, which
lets selection weigh a sentence against those already chosen.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from longgraph.graph.messages import Edges
from longgraph.mtgnn.config import Config
from longgraph.mtgnn.features import (
    PAIR_FEATURES,
    SENTENCE_FEATURES,
    VECTOR_FEATURES,
    WORD_FEATURES,
)
from longgraph.mtgnn.graphs import BUCKETS, Graphs

_DROPOUT = 0.1
# Vectors and spellings identify a document, so these are what the network would memorise by.
_VECTOR_DROPOUT = 0.35
_WORD_DROPOUT = 0.15


class Output(NamedTuple):
    """The fields of `longgraph.mtgnn.model.Prediction`, which describes them."""

    sentences: Tensor
    words: Tensor
    word_decay: Tensor
    pairs: Tensor
    link_attention: Tensor
    edge_attention: Tensor


def _sum_into(values: Tensor, group: Tensor, size: int) -> Tensor:
    zeros = values.new_zeros((size, values.shape[1]))
    return zeros.scatter_add(0, group[:, None].expand_as(values), values)


def _perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


class GraphAttention(nn.Module):
    """Equations 3 to 5, or 7 in place of 3 if edges have weights.

    W_a [W_q h_i; W_e h_j; e_ij] is linear in each of its parts, so each part is one projection
    with a column for each head.
    """

    def __init__(self, width: int, heads: int, weighted: bool) -> None:
        super().__init__()
        self.query = nn.Linear(width, heads)
        self.key = nn.Linear(width, heads, bias=False)
        self.value = nn.Linear(width, width, bias=False)
        self.edge = nn.Embedding(BUCKETS, heads) if weighted else None
        if self.edge:
            nn.init.normal_(self.edge.weight, std=0.1)
        self.head_shape = (heads, width // heads)

    def forward(
        self, targets: Tensor, sources: Tensor, edges: Edges, buckets: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Return the targets' messages, and each edge's attention (edges, heads)."""
        scores = self.query(targets).index_select(0, edges.target)
        scores = scores + self.key(sources).index_select(0, edges.source)
        if self.edge is not None and buckets is not None:
            scores = scores + self.edge.weight.index_select(0, buckets)
        attention = edges.softmax(functional.leaky_relu(scores, 0.2))
        values = self.value(sources).reshape(-1, *self.head_shape)
        return functional.elu(edges.weighted_sum(values, attention).flatten(1)), attention


class WordGraphPass(nn.Module):
    """One half of Equation 9, which is also Equation 8: FFN(GAT(targets, sources) + targets)."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention = GraphAttention(width, heads, weighted=True)
        self.feed_forward = _perceptron(width, 2 * width, width)
        self.norm = nn.LayerNorm(width)

    def forward(
        self, targets: Tensor, sources: Tensor, edges: Edges, buckets: Tensor
    ) -> tuple[Tensor, Tensor]:
        messages, attention = self.attention(targets, sources, edges, buckets)
        states = messages + targets
        return self.norm(states + self.feed_forward(states)), attention


class SentenceReader(nn.Module):
    """A sentence's n-grams by a CNN, and its place among the others by a BiLSTM."""

    def __init__(self, width: int) -> None:
        super().__init__()
        # Windows of 3 and 5 tokens; wider ones cost more than the rest of the network.
        self.short = nn.Conv1d(width, width - width // 4, 3, padding=1)
        self.long = nn.Conv1d(width, width // 4, 5, padding=2)
        self.mix = nn.Sequential(nn.Linear(2 * width, width), nn.LayerNorm(width))
        self.lstm = nn.LSTM(width, width // 2, bidirectional=True)

    def forward(self, tokens: Tensor, sentence: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Return the sentences' states, and the n-gram around each token."""
        stream = tokens.T[None]  # (1, width, tokens)
        grams = torch.cat([self.short(stream), self.long(stream)], dim=1)[0].T.contiguous().relu()
        strongest = torch.zeros_like(features).scatter_reduce(
            0, sentence[:, None].expand_as(grams), grams, "amax"
        )
        local = self.mix(torch.cat([strongest, features], dim=1))
        return local + self.lstm(local[:, None])[0][:, 0], grams


class WordingHead(nn.Module):
    """Each token gives evidence, by its n-gram and its sentence, for its word and its pair."""

    def __init__(self, width: int) -> None:
        super().__init__()
        half = width // 2
        self.gram = nn.Linear(width, half)
        self.sentence = nn.Linear(2 * width, half, bias=False)
        self.word = nn.Linear(width, half, bias=False)
        self.next_word = nn.Linear(width, half, bias=False)
        self.pair = nn.Linear(PAIR_FEATURES, half, bias=False)
        self.evidence = nn.Linear(half, 2)
        self.word_output = _perceptron(width + 1, half, 2)
        nn.init.constant_(self.evidence.bias, -4.0)

    def forward(
        self, graphs: Graphs[Tensor], grams: Tensor, words: Tensor, sentences: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        following = torch.cat([graphs.token_word[1:], graphs.token_word[:1]])
        tokens = (
            self.gram(grams)
            + self.sentence(sentences).index_select(0, graphs.token_sentence)
            + self.word(words).index_select(0, graphs.token_word)
            + self.next_word(words).index_select(0, following)
            + self.pair(graphs.pair_features).index_select(0, graphs.token_pair)
        )
        odds = self.evidence(tokens.relu()).clamp(-20, 8).exp()
        for_word = _sum_into(odds[:, :1], graphs.token_word, words.shape[0]).log()
        for_pair = _sum_into(odds[:, 1:], graphs.token_pair, graphs.pair_features.shape[0]).log()
        word = self.word_output(torch.cat([words, for_word / 4], dim=1))
        return word[:, 0] + for_word[:, 0], functional.softplus(word[:, 1] + 2), for_pair[:, 0]


class Mtgnn(nn.Module):
    """Scores one document. An ablation without a graph keeps its nodes and passes no messages."""

    def __init__(self, config: Config, use_dgl: bool = True) -> None:
        super().__init__()
        width, heads = config.width, config.heads
        self.use_dgl = use_dgl
        self.dropout = nn.Dropout(_DROPOUT)
        self.features = _perceptron(SENTENCE_FEATURES + VECTOR_FEATURES, width, width)
        self.project = nn.Linear(config.encoder_width, width, bias=False)
        self.sentence_norm = nn.LayerNorm(width)
        self.pieces = nn.Embedding(config.vocabulary, width, sparse=True)
        self.word_features = _perceptron(WORD_FEATURES, width, width)
        self.word_norm = nn.LayerNorm(width)
        self.reader = SentenceReader(width)
        self.sentence_layers = nn.ModuleList(
            GraphAttention(width, heads, weighted=False)
            for _ in range(2 if config.graphs in ("both", "sentences") else 0)
        )
        self.word_passes = nn.ModuleList(
            WordGraphPass(width, heads)
            for _ in range(3 if config.graphs in ("both", "words") else 0)
        )
        self.combine = _perceptron(2 * width, 2 * width, 2 * width)
        self.classifier = nn.Linear(2 * width, 1)
        self.wording = WordingHead(width)
        nn.init.constant_(self.classifier.bias, -3.0)

    def forward(self, *inputs: Tensor) -> Output:
        """Take the fields of `Graphs`, in order."""
        graphs = Graphs(*inputs)
        features = self.features(torch.cat([graphs.sentence_features, graphs.vector_features], 1))
        first, link_attention = self._sentence_graph(graphs, features)
        second, words, grams, edge_attention = self._word_graph(graphs, features)
        states = torch.cat([first, second], dim=1)  # Equation 10
        states = states + self.combine(self.dropout(states))
        wording: tuple[Tensor, Tensor, Tensor] = self.wording(graphs, grams, words, states)
        return Output(self.classifier(states)[:, 0], *wording, link_attention, edge_attention)

    def _sentence_graph(self, graphs: Graphs[Tensor], features: Tensor) -> tuple[Tensor, Tensor]:
        centred = graphs.vectors - graphs.vectors.mean(dim=0)
        vectors = 8 * functional.normalize(centred, dim=1, eps=1e-4)
        vectors = functional.dropout(vectors, _VECTOR_DROPOUT, self.training)
        sentences = self.sentence_norm(self.project(vectors) + features)
        sizes = graphs.segment_sizes
        segments = _sum_into(sentences, graphs.sentence_segment, sizes.shape[0]) / sizes[:, None]
        nodes = torch.cat([sentences, segments, sentences.mean(dim=0, keepdim=True)])
        count = nodes.shape[0]
        links = Edges(graphs.link_source, graphs.link_target, count, count, self.use_dgl)
        attention = torch.zeros_like(graphs.link_source, dtype=nodes.dtype)[:, None]
        for layer in self.sentence_layers:
            messages, attention = layer(nodes, nodes, links)
            nodes = nodes + messages  # Equation 6
        return nodes[: sentences.shape[0]], attention.mean(dim=1)

    def _word_graph(
        self, graphs: Graphs[Tensor], features: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        m, n = graphs.word_features.shape[0], features.shape[0]
        pieces = self.pieces(graphs.piece)
        counts = _sum_into(torch.ones_like(pieces[:, :1]), graphs.piece_word, m)
        kept = functional.dropout(torch.ones_like(counts), _WORD_DROPOUT, self.training)
        spelling = kept * _sum_into(pieces, graphs.piece_word, m) / counts
        words = self.word_norm(self.dropout(spelling) + self.word_features(graphs.word_features))
        tokens = words.index_select(0, graphs.token_word)
        sentences, grams = self.reader(tokens, graphs.token_sentence, features)
        buckets = graphs.edge_bucket
        attention = torch.zeros_like(buckets, dtype=words.dtype)[:, None]
        if self.word_passes:
            inward = Edges(graphs.edge_word, graphs.edge_sentence, m, n, self.use_dgl)
            outward = Edges(graphs.edge_sentence, graphs.edge_word, n, m, self.use_dgl)
            sentences, _ = self.word_passes[0](sentences, words, inward, buckets)  # Equation 8
            words, _ = self.word_passes[1](words, sentences, outward, buckets)  # Equation 9
            sentences, attention = self.word_passes[2](sentences, words, inward, buckets)
        return sentences, words, grams, attention.mean(dim=1)
