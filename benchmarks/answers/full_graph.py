"""HSGM against one graph over all of a document's words: time, peak memory and Frobenius error.

Both sides start from the same encoded segments, build their edges and run the same GCN once.
"""

import time
import tracemalloc
from dataclasses import replace

import numpy as np
from common import CPU, cache_outputs, header, options, row

from longgraph.hsgm.global_graph import DEGREE, global_edges, global_threshold
from longgraph.hsgm.memory import Memory
from longgraph.training.memory_data import load_set

TOKENS = (1000, 5000, 10000, 20000)


def hierarchy(memory, blobs):
    """Return the local graphs' edges, the summary nodes' cosines, and the global edges."""
    local = []
    for blob in blobs:
        graph = memory.local_graph(blob)
        memory.reason(graph)
        local.append(graph)
    nodes = memory.summary_nodes(blobs)
    threshold, cosines = global_threshold(nodes), nodes @ nodes.T
    edges = []
    for node, near in enumerate(cosines):
        nearest = [(at, near[at]) for at in np.argsort(-near)[: DEGREE + 1]]
        edges += [(node, *hit) for hit in global_edges(node, nearest, threshold)]
    return local, edges


def full_graph(memory, blobs):
    graphs = [memory.local_graph(blob) for blob in blobs]
    whole = replace(graphs[0], nodes=np.concatenate([graph.nodes for graph in graphs]))
    memory.reason(whole)
    return whole


def cost(build, *arguments):
    """Return the best of three CPU times in ms, and the peak of numpy's arrays in MB."""
    times = []
    for _ in range(3):
        start = time.process_time()
        build(*arguments)
        times.append(time.process_time() - start)
    tracemalloc.start()
    build(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1000 * min(times), peak / 1e6


def frobenius_error(whole, local, edges):
    """Compare weighted adjacency. A global edge stands for all pairs of its segments' words."""
    full = whole.nodes @ whole.nodes.T * whole.edges()
    ends = np.cumsum([len(graph.nodes) for graph in local])
    blocks = [slice(end - len(graph.nodes), end) for graph, end in zip(local, ends, strict=True)]
    ours = np.zeros_like(full)
    for graph, block in zip(local, blocks, strict=True):
        ours[block, block] = graph.nodes @ graph.nodes.T * graph.edges()
    errors = [np.linalg.norm(full - ours)]
    for one, other, _ in edges:
        mean = local[one].nodes.mean(0) @ local[other].nodes.mean(0)
        ours[blocks[one], blocks[other]] = ours[blocks[other], blocks[one]] = mean
    errors.append(np.linalg.norm(full - ours))
    return np.array(errors) / np.linalg.norm(full)


def main():
    arguments = options(__doc__, 0).parse_args()
    cache_outputs()
    data, memory = load_set(arguments.data / "covidqa"), Memory.create(None, CPU)
    sources = data.sources(data.cheap_sample("dev", 150))
    segments = [segment for source in sources for segment in memory.split(data.read(source))]
    tokens = np.cumsum(memory.encoder.count_tokens([segment.text for segment in segments]))
    header("Tokens", "Nodes", "ms: full, HSGM", "MB: full, HSGM", "Error: local edges, with global")
    for size in TOKENS:
        blobs = memory.local_graphs(segments[: np.searchsorted(tokens, size) + 1])
        full, ours = cost(full_graph, memory, blobs), cost(hierarchy, memory, blobs)
        whole = full_graph(memory, blobs)
        errors = frobenius_error(whole, *hierarchy(memory, blobs))
        figures = (f"{a:.1f}, {b:.1f}" for a, b in zip(full, ours, strict=True))
        row(f"{size:,}", f"{len(whole.nodes):,}", *figures, f"{errors[0]:.2f}, {errors[1]:.2f}")


if __name__ == "__main__":
    main()
