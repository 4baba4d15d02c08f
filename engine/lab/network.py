"""The ties as a graph. networkx is imported only when one is asked for."""

from typing import TYPE_CHECKING

from engine.state.world import WorldState

if TYPE_CHECKING:
    import networkx

FRIENDLY_WARMTH = 0.2


def ties(world: WorldState) -> "networkx.DiGraph":
    """Everyone who lives here, with an edge for how each stands towards another."""
    import networkx

    graph = networkx.DiGraph(tick=world.tick, time=str(world.now))
    for who, state in sorted(world.residents.items()):
        graph.add_node(who, label=state.name, coins=float(state.coins), home=state.home, job=state.job or "")
    for who, state in sorted(world.residents.items()):
        for other in sorted(state.ties.keys() & world.residents.keys()):
            tie = state.ties[other]
            graph.add_edge(
                who,
                other,
                trust=float(tie.trust),
                warmth=float(tie.warmth),
                grudge=tie.grudge is not None,
                bond=world.bond(who, other) or "",
            )
    return graph


def friendships(world: WorldState) -> "networkx.Graph":
    """The pairs in which each is warm to the other."""
    graph = ties(world)
    graph.remove_edges_from([(a, b) for a, b, warmth in graph.edges(data="warmth") if warmth < FRIENDLY_WARMTH])
    return graph.to_undirected(reciprocal=True)
