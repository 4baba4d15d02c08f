"""Strings of lights, marigolds and oil lamps, cut to fit any building."""

from viewer.art.buildings import fittings
from viewer.art.buildings.site import EAVES, WALL, Site
from viewer.art.floorplan import is_open_air
from viewer.art.palette import BRIGHTS, CLAY, IRON, ORANGE, SUN, WHITE, YELLOW, lighter
from viewer.art.sketch import Sketch


def decorations(site: Site) -> Sketch:
    sketch = Sketch(*site.body.box, zoom=site.fit)
    if is_open_air(site.place):
        top = site.depth * 0.5 - 70
        sketch.line(f"M8 {top}v70M{site.width - 8} {top}v70", IRON, 2.4)
        bulbs = fittings.swags(8, site.width - 8, top + 8, 14, 10)
        fittings.garland(sketch, 8, site.width - 8, top)
    else:
        bulbs = fittings.swags(0, site.width, site.top - 2, 8, 9) + fittings.swags(0, site.width, -WALL + 8, 10, 9)
        for x in site.across(30, 0)[:40]:
            bulbs += [(x, y) for y in range(int(site.top) + 16, EAVES - 4, 10)][:30]
        bulbs += [(x, y) for x in (4, site.width - 4) for y in range(-WALL + 18, int(site.depth) - 10, 11)]
        fittings.garland(sketch, 2, site.width - 2, -WALL)
    for index, (x, y) in enumerate(bulbs):
        colour = lighter(BRIGHTS[index % len(BRIGHTS)], 0.25)
        sketch.dot(x, y, 3, colour, lit=colour)
        sketch.dot(x, y, 1.2, SUN, lit=WHITE)
    for x in site.across(26, 4):
        sketch.shape(f"M{x - 5} {site.depth + 4}h10q-1 5-5 5t-5-5z", CLAY, lit=ORANGE)
        sketch.shape(f"M{x} {site.depth + 4}q-4-3 0-9q4 6 0 9z", YELLOW, edge=False, lit=SUN)
    return sketch
