"""The shipped weights, through the Python interface and the command line."""

import dataclasses
import json
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import longgraph
from longgraph.encoding.shipped import shipped_model
from longgraph.mtgnn.selection import Budget
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.files import read_bytes
from longgraph.summaries import Summarizer

PAPER = """# Dams and the sinking of deltas

## Abstract

Deltas sink when dams hold back their silt, as we show for twelve rivers over forty years.

## Introduction

River deltas are home to half a billion people, and many of them are sinking. Boats have used
these waters for centuries. In this paper we show that dams starve deltas of silt and cause them
to sink faster than the sea rises.

## Methods

Samples were stored in glass jars at four degrees. The jars were rinsed twice with distilled water
before use. Each filter was dried overnight and weighed on a bench scale.

## Conclusion

Our results show that flushing silt through dams can halve the rate at which deltas sink.
Pelicans and herons were often seen nesting near the northern gauge.

## References

Survey Office (2001). Dams, silt and sinking deltas. Annual report 12, 1-20.
"""


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "paper.md").write_text(PAPER)
    return tmp_path / "paper.md"


@pytest.fixture(scope="module")
def summarizer():
    return Summarizer(device="cpu")


def texts(summary):
    return [span.text for span in summary.sentences]


def test_the_findings_are_chosen_and_cited(paper):
    summary = longgraph.summarize(paper, top=3)
    found = {span.text[:16]: span.section for span in summary.sentences}
    assert (found["In this paper we"], found["Our results show"]) == ("Introduction", "Conclusion")
    document = longgraph.read(paper)
    assert [document.text[span.start : span.end] for span in summary.sentences] == texts(summary)
    with pytest.raises(dataclasses.FrozenInstanceError):
        summary.title = ""


def test_the_abstract_is_left_out_unless_asked_for(paper):
    without = texts(longgraph.summarize(paper, top=99))
    assert len(without) == 8
    [extra] = set(texts(longgraph.summarize(paper, top=99, with_abstract=True))) - set(without)
    assert extra.startswith("Deltas sink when")


def test_the_engines_agree(paper, summarizer):
    document = longgraph.read(paper)
    fast = summarizer.analyse(document).prediction
    exact = Summarizer(device="cpu", engine="torch").analyse(document).prediction
    np.testing.assert_allclose(fast.sentences, exact.sentences, atol=0.2)
    np.testing.assert_allclose(fast.words, exact.words, atol=0.2)


@pytest.mark.parametrize("top", range(1, 7))
def test_top_is_exact(summarizer, top):
    long = "The " + "very " * 137 + "long one."
    text = f"Rivers carry silt to the sea. It sank. {long} Dams hold water. Who pays for that?"
    summary = summarizer.summarize(read_bytes(text.encode(), "a.txt"), Budget(top))
    assert len(summary.sentences) == min(top, 5)


@pytest.mark.parametrize("text", ["Rivers carry silt.", "It is.", "..."])
@pytest.mark.parametrize("copies", [1, 20])
def test_one_sentence_comes_once(summarizer, text, copies):
    document = read_bytes(f"{text}\n\n".encode() * copies, "a.txt")
    assert texts(summarizer.summarize(document, Budget())) == [text]


@settings(max_examples=40)
@given(st.lists(st.text(min_size=1, max_size=60), min_size=1, max_size=8))
def test_any_text_has_a_summary_in_order(summarizer, paragraphs):
    document = build_document("a", [Part("body", text) for text in [*paragraphs, "End."]])
    spans = summarizer.summarize(document, Budget(3)).sentences
    assert 1 <= len(spans) <= 3 and all(0 <= span.score <= 1 for span in spans)
    assert [span.start for span in spans] == sorted({span.start for span in spans})


def test_json_has_the_fixed_fields_and_keeps_to_a_budget(cli, paper):
    result = cli("summarize", paper, "--words", 45, "--json")
    summary = json.loads(result.stdout)
    assert (result.exit_code, result.stderr) == (0, "")
    assert (summary["source"], summary["title"]) == (paper.as_posix(), PAPER.splitlines()[0][2:])
    assert " ".join(summary["sentences"][0]) == "text source page section start end score"
    assert 37 <= sum(len(span["text"].split()) for span in summary["sentences"]) <= 45


def test_a_topic_is_followed_in_other_words_too(cli, paper):
    [span] = longgraph.summarize(paper, top=1, about="wading birds").sentences
    assert span.text.startswith("Pelicans")
    assert "nothing seems to be about" in cli("summarize", paper, "--about", "opera tickets").stderr


def test_a_topic_across_a_folder_or_an_index_cites_each_file(cli, paper, tmp_path):
    (tmp_path / "lease.txt").write_text(
        "The tenant pays the rent on the first day of each month. "
        "Glass jars and bottles must be rinsed and put in the green bin."
    )
    index = tmp_path / "all.hsgm"
    assert cli("index", tmp_path, "-o", index).exit_code == 0
    for source in (tmp_path, index):
        result = cli("summarize", source, "--about", "glass jars", "--top", 3, "--json")
        spans = json.loads(result.stdout)["sentences"]
        assert all("jars" in span["text"] for span in spans)
        assert {span["source"].rpartition("/")[2] for span in spans} == {"lease.txt", "paper.md"}
    expected = texts(longgraph.summarize(paper, top=3))
    paper.unlink()
    assert texts(longgraph.summarize(index, top=3, within="*.md")) == expected
    with pytest.raises(longgraph.UsageError, match="several documents"):
        longgraph.summarize(index)


def test_a_bad_file_fails_alone_and_is_skipped_in_a_folder(cli, paper, tmp_path):
    (tmp_path / "empty.txt").touch()
    named = cli("summarize", tmp_path / "empty.txt", paper, "--json")
    assert named.exit_code == 2 and "empty.txt: the file is empty" in named.stderr
    folder = cli("summarize", tmp_path, "--json")
    assert folder.exit_code == 0 and "skipped" in folder.stderr
    assert named.stdout == folder.stdout != ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--top", 2, "--words", 50], "not both"),
        (["--about", " ?"], "must hold a word"),
        (["--model", "nowhere"], "holds no summarizer"),
    ],
)
def test_bad_options_say_why(cli, paper, options, cause):
    result = cli("summarize", paper, *options)
    assert result.exit_code == 2 and cause in result.stderr and not result.stdout


def test_a_damaged_or_newer_model_is_refused(paper, tmp_path):
    folder = shutil.copytree(shipped_model("summarizer"), tmp_path / "model")
    (folder / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(longgraph.ModelError, match="damaged"):
        longgraph.summarize(paper, model=folder)
    (folder / "config.json").write_text('{"model": "summarizer", "format": 99}')
    with pytest.raises(longgraph.ModelError, match="newer"):
        Summarizer(folder).summarize(longgraph.read(paper), Budget())


def test_another_language_gets_a_warning_and_a_summary(cli):
    text = "Los ríos llevan limo hasta el mar cada primavera. Las presas retienen ese limo. " * 3
    result = cli("summarize", "-", stdin=text)
    assert "English" in result.stderr and "Las presas retienen ese limo." in result.stdout


@pytest.mark.parametrize(
    ("form", "shown"), [("text", "[bold]big[/x] <b>"), ("markdown", r"\[bold\]big\[/x\] \<b\>")]
)
def test_markup_in_a_document_stays_text(cli, form, shown):
    result = cli(
        "summarize", "-", "--format", form, stdin="A [bold]big[/x] <b> dam \x1b[31m broke."
    )
    assert shown in result.stdout and "\x1b" not in result.stdout
