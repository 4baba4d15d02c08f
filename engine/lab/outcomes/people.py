"""Measures of lives: money, ties, and what became of people's wants."""

from statistics import fmean

from engine.lab import network, tables
from engine.lab.outcomes.run import Run, counting, measure

PERSONAL = ("coins", "arrears", "hunger", "energy", "mood", "beliefs", "grudges", "wage", "ambitions")
"""The columns of residents.csv that can be measured for one resident, as in "asha.coins"."""

counting("ambitions_begun", "Ambitions taken up.", "ambition_began")
counting("ambitions_achieved", "Ambitions achieved.", "ambition_ended", outcome="achieved")
counting("ambitions_failed", "Ambitions that failed.", "ambition_ended", outcome="failed")
counting("ambitions_abandoned", "Ambitions given up.", "ambition_ended", outcome="abandoned")
counting("life_changes", "Changes of job, home, bond, business or office, arrivals and departures.", "life_changed")


def personal(run: Run, resident: str, figure: str) -> float | None:
    """One resident's figure at the end of the run, or None if they are not in the town."""
    return tables.resident_row(run.world, resident)[figure] if resident in run.world.residents else None


@measure
def inequality(run: Run) -> float | None:
    """The Gini coefficient of coins at the end: 0 if all have the same, and near 1 if one has them all."""
    purses = sorted(max(0, state.coins) for state in run.world.residents.values())
    weighted = sum((2 * rank - len(purses) - 1) * coins for rank, coins in enumerate(purses, 1))
    return weighted / (len(purses) * sum(purses)) if sum(purses) else None


@measure
def tie_density(run: Run) -> float:
    """The share of all pairs who are friends at the end: each has a warmth of 0.2 or more for the other."""
    import networkx

    return float(networkx.density(network.friendships(run.world)))


@measure
def tie_clustering(run: Run) -> float:
    """How often two friends of one resident are friends themselves, at the end."""
    import networkx

    return float(networkx.transitivity(network.friendships(run.world)))


@measure
def trust(run: Run) -> float | None:
    """Mean trust at the end, from -1 to 1, over every resident's view of every other."""
    residents = run.world.residents
    views = [state.tie(other).trust for who, state in residents.items() for other in residents if other != who]
    return fmean(views) if views else None


@measure
def mood(run: Run) -> float | None:
    """Mean mood at the end, from 0 to 100."""
    return fmean(state.mood for state in run.world.residents.values()) if run.world.residents else None
