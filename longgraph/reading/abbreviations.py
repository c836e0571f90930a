"""Abbreviations of scientific, legal and everyday prose, by what their full stop can mean."""

# These introduce what follows, so their full stop never ends a sentence.
LEADING = frozenset(
    """
    e.g i.e eg ie cf viz vs v approx ca incl excl esp w.r.t a.k.a fig figs eq eqs eqn eqns
    suppl supp refs vol vols pp paras dept univ mr mrs messrs dr drs prof profs mme mlle
    z.b d.h bzw vgl sog abb p.ex sra
    """.split()  # noqa: SIM905
)

# The same, but only when capitalized: "Rep. Smith", but "the last rep."
TITLES = frozenset(
    """
    Ms St Mt Ft Gen Col Lt Capt Sgt Cmdr Adm Maj Gov Sen Rep Rev Hon Fr Pres Rt Fed Civ Crim
    Pub Stat Ct Cong Sess Ass'n Ass’n Nat'l Nat’l Int'l Int’l Dep't Dep’t
    """.split()  # noqa: SIM905
)

# Ordinary words or units, unless a number follows.
BEFORE_NUMBERS = frozenset(
    """
    no nos nr art arts sec secs sect ch chap chaps tab tbl ref para pt pts cl reg regs sch app
    appx ex exh alg thm def prop lem cor ver rev ed op est max min avg ext tel cat lot exp doc
    jan feb mar apr jun jul aug sep sept oct nov dec pag pg ss nn
    """.split()  # noqa: SIM905
)

# These may close a sentence or stand inside one.
TRAILING = frozenset(
    """
    al etc inc ltd co corp bros jr sr esq resp sp spp subsp ssp var cv nov ed eds cir dist ave
    blvd assn natl intl govt ibid id seq cert ph.d sq wt mol viz usw
    """.split()  # noqa: SIM905
)
