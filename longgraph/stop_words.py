"""English function words. Indexes and trained weights depend on this list, so it is fixed."""

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being between both
    but by can could d did do does doing during each for from had has have having he her here hers
    him his how i if in into is it its itself just ll m me might more most my of on once onto or
    other our ours re s she should so some such t than that the their theirs them then there these
    they this those through to too until up us ve very was we were what when where which while who
    whom whose why will with would you your yours""".split()  # noqa: SIM905
)
