import numpy as np
import pytest

from longgraph.mtgnn import readability
from longgraph.mtgnn.candidates import candidates, outline_of
from longgraph.mtgnn.model import Prediction
from longgraph.mtgnn.sections import Role, named_role
from longgraph.mtgnn.selection import Budget, select, word_count
from longgraph.mtgnn.wording import wording_of
from longgraph.reading.assemble import Part, build_document


def choose(texts, scores, budget, word_logit=0.0):
    """Select with every word and pair as likely as any other."""
    wording = wording_of(texts)
    words, pairs = np.ones(len(wording.stems), "f"), np.ones(len(wording.pair_keys), "f")
    nothing = np.zeros(0, "f")
    prediction = Prediction(
        np.float32(scores), word_logit * words, 5 * words, -9 * pairs, nothing, nothing
    )
    return select(texts, wording, prediction, budget)


def distinct(number):
    return " ".join(f"W{number}x{at}" for at in range(10)) + "."


def test_a_sentence_is_weighed_against_those_already_chosen():
    texts = [
        "Dams trap the silt that deltas need to outpace rising seas.",
        "Rising seas now outpace many coasts, whose harbours trap ships.",
        "Farmers moved inland after salt ruined three harvests running.",
    ]
    assert choose(texts, [1, 0.1, 0], Budget(2)) == [0, 2]


def test_near_duplicates_come_last_and_copies_never():
    first = "Dams trap the silt that deltas need to outpace rising seas."
    texts = [first, first.upper(), first.replace("Dams", "Big dams"), distinct(0)]
    assert choose(texts, [9, 8, 7, -9], Budget(2)) == [0, 3]
    assert choose(texts, [9, 8, 7, -9], Budget(4)) == [0, 2, 3]


@pytest.mark.parametrize(("words", "count"), [(3, 1), (10, 1), (35, 3), (999, 5)])
def test_a_budget_of_words_is_filled_and_gives_at_least_one_sentence(words, count):
    assert len(choose([distinct(at) for at in range(5)], [0] * 5, Budget(words=words))) == count


def test_a_book_is_summarized_from_all_its_parts():
    chosen = choose([distinct(at) for at in range(3000)], np.linspace(3, -9, 3000), Budget(6))
    assert [at // 500 for at in chosen] == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "flawed",
    [
        "Figure 3: Silt in the lower river over ten years.",
        "Table 2 lists the silt found at each of the sites.",
        "Tables D.1 and D.2 list the silt at each of the sites.",
        "where the silt is measured at each of the sites.",
        "The silt at each of the sites is then given by",
        "See above.",
    ],
)
def test_flawed_sentences_cost_more(flawed):
    texts = [
        flawed,
        "Silt fell by half at every site (Figure 3).",
        "Dams are the main cause of that.",
    ]
    costs = readability.flaws(texts, wording_of(texts).lengths())
    assert costs[0] > 1 and costs[1] == costs[2] == 0


def test_only_openers_that_lean_on_another_sentence_dangle():
    texts = [
        "This is why it sank.",
        "It sank.",
        "(4) The last objection fails.",
        "This paper shows why.",
        "Items sank.",
        "Thistles.",
    ]
    assert (readability.dangling(texts) > 0).tolist() == [True] * 3 + [False] * 3


def test_unspaced_text_has_a_length():
    assert (word_count("well-known results"), word_count("河流很长")) == (2, 4)


@pytest.mark.parametrize(
    ("heading", "role"),
    [
        ("1. INTRODUCTION", Role.INTRODUCTION),
        ("IV. Materials and Methods", Role.METHODS),
        ("Results: We conclude that mice sleep", Role.RESULTS),
        ("6 Discussion and conclusions", Role.CONCLUSION),
        ("Acknowledgments", Role.BACK_MATTER),
        ("Funding risks", Role.UNKNOWN),
    ],
)
def test_roles_of_headings(heading, role):
    assert named_role(heading) == role


def prose(word, count):
    return Part("body", " ".join(f"{word} number {at} stands here." for at in range(count)))


def openers(parts, **options):
    return {s.text.split()[0] for s in candidates(build_document("a", parts), **options)}


REFERENCES = [Part("reference", f"Entry {number}.") for number in range(3)]


def test_summaries_draw_on_the_main_text():
    parts = [
        Part("abstract", "Abstracted claims come first."),
        prose("Main", 40),
        Part("caption", "Captioned things."),
        Part("heading", "Acknowledgements"),
        prose("Thanks", 2),
        *REFERENCES,
        Part("heading", "A Proofs"),
        prose("Appendix", 60),
    ]
    assert openers(parts) == {"Main"}
    assert openers(parts, with_abstract=True) == {"Abstracted", "Main"}
    assert openers(parts, with_appendices=True) == {"Main", "Appendix"}
    assert openers(parts[:1]) == {"Abstracted"}
    assert openers(parts[2:3]) == {"Captioned"}


def test_chapters_with_their_own_references_are_all_kept():
    parts = [prose("One", 40), *REFERENCES, prose("Two", 40), *REFERENCES, prose("Three", 40)]
    assert openers(parts) == {"One", "Two", "Three"}


def test_a_subsection_takes_its_sections_role():
    headings = [Part("heading", "2 Methods"), Part("heading", "2.1 Mice")]
    document = build_document("a", [prose("First", 1), *headings, prose("Second", 2)])
    outline = outline_of(document, candidates(document))
    assert outline.role.tolist() == [Role.UNKNOWN, Role.METHODS, Role.METHODS]
    assert outline.section.tolist() == [0, 1, 1]


def test_a_judgments_summary_holds_its_ruling_and_not_the_dissent():
    ruling = "The judgment of the district court is therefore AFFIRMED."
    texts = ["We affirm.", *map(distinct, range(5)), ruling, "I would reverse the court's order."]
    assert choose(texts, [-9, 5, 4, 3, 2, 1, -9, -9], Budget(3)) == [1, 2, 6]
    texts[6:] = ["If we reverse the order of the two layers, nothing changes."]
    assert choose(texts, [-9, 5, 4, 3, 2, 1, -9], Budget(3)) == [1, 2, 3]
