"""What a user would write without longgraph, with the same pretrained models.

    peers.py {script,txtai} index FOLDER INDEX
    peers.py {script,txtai} ask INDEX QUESTIONS.jsonl
    peers.py {script,sumy} summarize FILE.pdf

Each imports only what it uses, since imports are most of what is timed.
"""

import json
import re
import sys
from pathlib import Path

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def sentences(text):
    return re.split(r"(?<=[.!?])\s+(?=[A-Z])", " ".join(text.split()))


def chunks(folder):
    """Whole sentences, up to 170 words."""
    found = []
    for path in sorted(Path(folder).iterdir()):
        found.append("")
        for sentence in sentences(path.read_text(encoding="utf-8")):
            if found[-1] and len(found[-1].split()) + len(sentence.split()) > 170:
                found.append("")
            found[-1] += f"{sentence} "
    return found


def questions(path):
    return [json.loads(line)["question"] for line in Path(path).read_text().splitlines()]


def pdf_text(path):
    import pypdfium2

    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))


def script_fetch():
    from sentence_transformers import CrossEncoder, SentenceTransformer

    SentenceTransformer(ENCODER)
    CrossEncoder(RERANKER)


def script_index(folder, index):
    import bm25s
    import numpy as np
    from sentence_transformers import SentenceTransformer

    texts = chunks(folder)
    keywords = bm25s.BM25()
    keywords.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)
    keywords.save(index)
    np.save(Path(index, "vectors.npy"), SentenceTransformer(ENCODER).encode(texts))
    Path(index, "texts.json").write_text(json.dumps(texts))


def script_ask(index, path):
    import bm25s
    import numpy as np
    from sentence_transformers import CrossEncoder, SentenceTransformer

    keywords, vectors = bm25s.BM25.load(index), np.load(Path(index, "vectors.npy"))
    texts = json.loads(Path(index, "texts.json").read_text())
    encoder, reranker = SentenceTransformer(ENCODER), CrossEncoder(RERANKER)
    for question in questions(path):
        words = bm25s.tokenize(question, return_ids=False, show_progress=False)[0]
        signals = (keywords.get_scores(words), vectors @ encoder.encode(question))
        best = np.argsort(-sum((each - each.mean()) / (each.std() + 1e-9) for each in signals))[:12]
        logits = reranker.predict([(question, texts[at]) for at in best])
        print(json.dumps(texts[best[logits.argmax()]]), flush=True)


def script_summarize(path):
    from sentence_transformers import SentenceTransformer

    texts = sentences(pdf_text(path))
    vectors = SentenceTransformer(ENCODER).encode(texts)
    for at in sorted((-vectors @ vectors.mean(axis=0)).argsort()[:6]):
        print(texts[at])


def txtai_index(folder, index):
    from txtai import Embeddings

    embeddings = Embeddings(path=ENCODER, hybrid=True, content=True)
    embeddings.index(chunks(folder))
    embeddings.save(index)


def txtai_ask(index, path):
    from txtai import Embeddings

    embeddings = Embeddings()
    embeddings.load(index)
    for question in questions(path):
        print(json.dumps(embeddings.search(question, 5)[0]["text"]), flush=True)


def sumy_summarize(path):
    from sumy.nlp.stemmers import Stemmer
    from sumy.parsers.plaintext import PlaintextParser
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    class Tokenizer:
        """sumy's own needs a separate download."""

        to_sentences = staticmethod(sentences)
        to_words = staticmethod(re.compile(r"[^\W\d_]+").findall)

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    for sentence in summarizer(PlaintextParser(pdf_text(path), Tokenizer).document, 6):
        print(sentence)


if __name__ == "__main__":
    globals()[f"{sys.argv[1]}_{sys.argv[2]}"](*sys.argv[3:])
