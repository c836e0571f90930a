"""What `longgraph summarize --highlight` does beyond summarizing."""

from pathlib import Path

from longgraph.document import Sentence
from longgraph.errors import UsageError
from longgraph.mtgnn.candidates import candidates
from longgraph.mtgnn.selection import Budget, sigmoid
from longgraph.progress import task
from longgraph.reading.source import Source
from longgraph.sources import Sources
from longgraph.store.database import is_index
from longgraph.summaries import Summarizer, Summary, summary_of
from longgraph.views.output_file import HTML_SUFFIXES, check_output, write_output

_SENTENCES_A_STEP = 64


def check_highlight(files: list[str], output: Path) -> None:
    """Refuse, before any work, what could not be highlighted."""
    file = files[0]
    if len(files) > 1 or (file != "-" and (Path(file).is_dir() or is_index(file))):
        raise UsageError("--highlight takes one document: not several, a folder or an index")
    check_output(output, (".pdf", *HTML_SUFFIXES), file)
    if _wants_pdf(output) and (file == "-" or (Path(file).exists() and not _is_pdf(Path(file)))):
        raise UsageError(
            f"{'standard input' if file == '-' else file} is not a PDF file, so no highlighted "
            f"PDF can be made of it. Use --highlight {output.with_suffix('.html')}"
        )


def highlight(
    sources: Sources,
    output: Path,
    summarizer: Summarizer,
    budget: Budget,
    about: str | None,
    with_abstract: bool,
    password: str | None,
) -> Summary:
    """Summarize the one document of `sources`, and write it to `output` with the summary marked."""
    document = sources.only()
    if about is None:
        analysis = summarizer.analyse(document, with_abstract)
        summary = summary_of(document, analysis, budget)
    else:
        summary = summarizer.about(about, sources.name, [document], budget, with_abstract)
    starts = {span.start for span in summary.sentences}
    chosen = [sentence for sentence in document.sentences if sentence.start in starts]

    if _wants_pdf(output):
        from longgraph.views.highlighted_pdf import highlighted_pdf

        content = highlighted_pdf(Source(sources.name, sources.path.read_bytes(), password), chosen)
    else:
        from longgraph.views.pages.shaded import shaded_page

        if about is None:
            scored, scores = analysis.sentences, sigmoid(analysis.prediction.sentences).tolist()
        else:
            scored = candidates(document, with_abstract, with_appendices=True)
            scores = _closeness(summarizer, about, scored)
        content = shaded_page(document, dict(zip(scored, scores, strict=True)), chosen, about)
    write_output(output, content)
    return summary


def _closeness(summarizer: Summarizer, topic: str, sentences: list[Sentence]) -> list[float]:
    """Score all sentences as a summary about a topic scores its own."""
    encoder, scores = summarizer.topic_encoder, []
    (wanted,) = encoder.embed([topic], "query")
    with task("Shading sentences", len(sentences)) as advance:
        for start in range(0, len(sentences), _SENTENCES_A_STEP):
            texts = [sentence.text for sentence in sentences[start : start + _SENTENCES_A_STEP]]
            scores += (encoder.embed(texts) @ wanted).clip(0).tolist()
            advance(len(texts))
    return scores


def _wants_pdf(output: Path) -> bool:
    return output.suffix.lower() == ".pdf"


def _is_pdf(path: Path) -> bool:
    # A pipe cannot be read a second time.
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(1024)
    return path.suffix.lower() == ".pdf" or head.lstrip().startswith(b"%PDF-")
