"""A closed place, a new sign and a new face reach the picture: live, in the past and in an episode."""

from PIL import ImageChops

from tests.hamlet import CAFE, HOUSE, hamlet
from tests.studio import aired
from viewer.art.landscape.land import in_pixels
from viewer.art.still import still
from viewer.web.episode import episode

SHOP = {"id": "shop", "name": "Old Stores", "kind": "shop", "tiles": [[17, 1], [22, 5]], "owner": "ann"}
SALE = {
    "name": "A sale",
    "text": "{name} has news.",
    "when": ["owns(ann, shop)"],
    "effects": ["transfer(shop, ann, bo)", "close(cafe)"],
}


def test_shutters_signs_and_newcomers_are_drawn_as_of_the_tick_shown(tmp_path):
    settings = "[storyteller]\nlull_hours = 0.5\nrest_hours = 0"
    folder = hamlet(tmp_path / "town", {"ann": {}, "bo": {}}, settings, [HOUSE, CAFE, SHOP], {"incidents": [SALE]})
    with aired(folder, llm="offline") as town:
        assert town.broadcast.atlas.manifest.signs == {}
        while not town.broadcast.playhead.frame.closed:
            assert town.tick < 40
            town.play_on(1)
        assert list(town.broadcast.atlas.manifest.signs["shop"]) == ["Bo's Stores"]
        (folder / "agents" / "cy").mkdir()
        (folder / "agents" / "cy" / "soul.md").write_text("You are Cy.", encoding="utf-8")
        town.play_on(4)
        atlas, before, after = town.broadcast.atlas, town.broadcast.room.frame(0), town.broadcast.playhead.frame
        assert {figure.id for figure in after.figures} == set(atlas.manifest.portraits) == {"ann", "bo", "cy"}
        plots = {place.id: in_pixels(place.tiles) for place in town.broadcast.room.town.map.locations}

    def changed_rows(place):
        pictures = (still(atlas, frame.scenery(atlas.manifest), plots[place]) for frame in (before, after))
        _, top, _, bottom = ImageChops.difference(*pictures).getbbox() or (0, 0, 0, 0)
        return bottom - top

    assert changed_rows("house") == 0
    assert 5 < changed_rows("shop") < 30
    assert changed_rows("cafe") > 150
    assert '"signs":{"shop":{"Bo\'s Stores":{"frame"' in episode(folder, 1)[0]
