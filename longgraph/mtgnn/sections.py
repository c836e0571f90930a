"""What a section is for, going by its heading."""

import re
from collections.abc import Iterable
from enum import IntEnum


class Role(IntEnum):
    UNKNOWN = 0
    INTRODUCTION = 1
    RELATED_WORK = 2
    METHODS = 3
    RESULTS = 4
    DISCUSSION = 5
    CONCLUSION = 6
    BACK_MATTER = 7


_NUMBER = re.compile(r"^(?:(?:\d+|[ivx]+\b|[a-z](?=[.)]))[.):|]*\s*)+")
_ROLES = {
    Role.BACK_MATTER: (
        r"(?:acknowledge?ments?|funding(?: (?:information|sources?|statement))?|financial support"
        r"|(?:credit )?author(?:s|s'|s’|'s|’s|ship)? (?:contributions?|information|details)"
        r"(?: statement)?|(?:declarations? of )?(?:competing|conflicts? of) interests?"
        r"(?: statement)?|(?:data|code) availability(?: statement)?|abbreviations"
        r"|availability of data(?: and materials?)?|supp(?:lementary|orting) "
        r"(?:materials?|information|data)|publisher['’]s note|open access)\W*$"
    ),
    Role.CONCLUSION: (
        r".{0,30}\bconclu(?:sions?|ding)\b|(?:executive |general )?summary|final remarks"
        r"|key (?:findings|points)|significance|highlights"
    ),
    Role.INTRODUCTION: r"introduction|background$|motivation|overview$|objectives?$|purpose$",
    Role.RELATED_WORK: (
        r"(?:background and )?(?:related|previous|prior) (?:works?|research)|literature review"
        r"|preliminar"
    ),
    Role.RESULTS: r"(?:experimental |main )?results|findings|experiments|evaluation",
    Role.METHODS: (
        r"(?:(?:materials?|patients|subjects|data) (?:and|&) )?method|experimental|materials"
        r"|(?:proposed|our) (?:method|approach)|specification"
    ),
    Role.DISCUSSION: r"(?:general )?discussion|limitations|future work",
}


def named_role(heading: str | None) -> Role:
    """Return the role that a heading names. Of "Results: Mice sleep", the first part counts."""
    name = _NUMBER.sub("", (heading or "").casefold().partition(": ")[0]).strip()
    return next((role for role, form in _ROLES.items() if re.match(form, name)), Role.UNKNOWN)


def inherited_roles(headings: Iterable[str | None]) -> list[Role]:
    """Give each heading its own role, or else that of the section that it probably lies in."""
    roles, parent = [], Role.UNKNOWN
    for heading in headings:
        role = named_role(heading) or parent
        roles.append(role)
        parent = role if role in (Role.METHODS, Role.RESULTS, Role.DISCUSSION) else Role.UNKNOWN
    return roles
