import pytest

from longgraph.reading.files import read_bytes

OPINION = "The mill let its wheel stand idle for a year, and the barge line sued for it. " * 5
COURT = "Court of Appeal of the Northern Circuit"


def title(*paragraphs):
    return read_bytes(("# " + "\n\n".join(paragraphs)).encode(), "opinion.md").title


@pytest.mark.parametrize(
    "caption",
    [
        ["No. 24-117", "Alder Mill Ltd v. Reed Barges"],
        ["Alder Mill Ltd,", "Plaintiff—Appellant,", "versus", "Reed Barges,", "Defendant."],
        ["Alder Mill Ltd (Appellant) v Reed Barges (Respondent)"],
        ["Alder Mill Ltd, Petitioner", "V.", "Reed Barges"],
    ],
)
def test_a_judgment_goes_by_its_parties(caption):
    assert title(COURT, *caption, OPINION) == "Alder Mill Ltd v. Reed Barges"


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["Milling in the north", "Water versus steam", OPINION],
        [COURT, "Before Judge A. V. Reed", OPINION],
        [COURT, OPINION, "Alder Mill Ltd v. Reed Barges"],
        [COURT, "We follow the rule that was laid down in Alder v. Reed.", OPINION],
        ["How the Court Decides", "Text versus Purpose", OPINION],
    ],
)
def test_other_titles_stay(paragraphs):
    assert title(*paragraphs) == paragraphs[0]
