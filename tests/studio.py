"""A town on the air in this process, which spares a test the program's start."""

from contextlib import ExitStack, contextmanager

import httpx

from engine.store.history import bookmark
from mohalla import Town
from mohalla.live.broadcast import Broadcast
from mohalla.live.device_feed import device_feed
from tests.support import wait_until
from viewer.stage.playout import Playhead
from viewer.web.listener import Listener
from viewer.web.server import serve


class Aired:
    def __init__(self, town, broadcast, listener, http):
        self.town, self.broadcast, self.url, self.token = town, broadcast, listener.local_url[:-1], listener.token
        self.folder, self.get, self.post = town.folder, http.get, http.post

    def json(self, path, **query):
        response = self.get(f"/api/{path}", params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def state(self):
        return self.json("state")

    @property
    def tick(self):
        return self.broadcast.playhead.frame.tick

    def hold(self, progress=1):
        """Pauses, and puts the picture at a point of its frame."""
        self.post("/api/pause", json={"on": True})
        playout = self.broadcast._playout
        playout.playhead = Playhead(playout.playhead.frame, playout.playhead.seconds, paused=True, mark=progress)

    def play_on(self, ticks):
        """Quickly, and then pauses again."""
        wanted = self.tick + ticks
        self.post("/api/speed", json={"speed": 64})
        self.post("/api/pause", json={"on": False})
        wait_until(lambda: self.tick >= wanted)
        self.hold()


@contextmanager
def aired(folder, speed=None, ahead=None, port=0, **options):
    with ExitStack() as stack:
        town = stack.enter_context(Town(folder, patient=True, **options))
        broadcast, listener = Broadcast(town, speed, ahead), stack.enter_context(Listener("127.0.0.1", port))
        broadcast.page_url = listener.local_url
        stack.callback(broadcast.finish)
        stack.enter_context(serve(broadcast, town.meetings, listener))
        stack.enter_context(device_feed(broadcast, None, print))
        broadcast.start()
        yield Aired(
            town, broadcast, listener, stack.enter_context(httpx.Client(base_url=listener.local_url, timeout=60))
        )


def leave_the_picture_at(folder, tick, **place):
    """As if the town had been stopped there, with the rest thought out ahead."""
    with Town(folder, llm="offline") as town:
        bookmark.write(town.store.archive, bookmark.Bookmark(tick, **place))
