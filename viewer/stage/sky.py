"""The light at each time of day."""

from itertools import pairwise

from engine.state.world import WorldState
from viewer.stage.frame import Sky

WHITE, RAIN = (255, 255, 255), (214, 224, 240)
# The hour, how dark it is, and the colour of what daylight there is.
_DAY = (
    (0, 1.0, WHITE),
    (4.75, 1.0, (255, 200, 200)),
    (6, 0.4, (255, 206, 190)),
    (7.25, 0.0, (255, 240, 220)),
    (9, 0.0, WHITE),
    (16.5, 0.0, WHITE),
    (18, 0.08, (255, 220, 178)),
    (19, 0.55, (255, 186, 170)),
    (20, 1.0, (255, 200, 200)),
    (24, 1.0, WHITE),
)


def sky_of(world: WorldState) -> Sky:
    hour = world.now.minute / 60
    (start, dark, tint), (end, next_dark, next_tint) = next(span for span in pairwise(_DAY) if hour < span[1][0])
    share = (hour - start) / (end - start)
    darkness = dark + (next_dark - dark) * share
    colour = RAIN if world.raining else [round(a + (b - a) * share) for a, b in zip(tint, next_tint, strict=True)]
    return Sky(
        darkness=round(max(darkness, 0.42) if world.raining else darkness, 3),
        tint="#{:02x}{:02x}{:02x}".format(*colour),
        rain=world.raining,
        festivals=[happening.gathers_at for happening in world.happenings.values() if happening.gathers_at],
    )
