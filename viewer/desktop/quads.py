"""Batches of textured rectangles: the only code in the window that speaks to OpenGL's pipeline.

Arcade's sprite lists would repack the atlas into one of their own, without the mipmaps that a wide shot needs.
"""

from array import array
from typing import Literal

from arcade import ArcadeContext, gl

from viewer.desktop.pixels import Pixels

Blend = Literal["over", "add", "multiply"]
Corners = tuple[float, float, float, float]
WHOLE: Corners = (0, 0, 1, 1)
BLENDS = {"over": (gl.ONE, gl.ONE_MINUS_SRC_ALPHA), "add": (gl.ONE, gl.ONE), "multiply": (gl.DST_COLOR, gl.ZERO)}
FLOATS_A_QUAD, MOST_QUADS = 16, 2048

VERTEX = """
#version 330
#define SHAPED 0
uniform vec4 view;
in vec2 corner;
in vec4 box, source, paint, form;
out vec2 uv, point;
flat out vec4 tint, bounds, outline;
void main() {
    vec2 low = box.xy, high = box.xy + box.zw;
    if (SHAPED == 1) {
        float foot = box.x + box.z / 2.0 + form.y;
        low.x = min(low.x, foot - (box.z + form.z) / 2.0);
        high.x = max(high.x, foot + (box.z + form.z) / 2.0);
    }
    point = mix(low, high, corner);
    uv = mix(source.xy, source.zw, corner);
    tint = paint; bounds = box; outline = form;
    gl_Position = vec4((point - view.xy) / view.zw * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
"""
FRAGMENT = """
#version 330
#define SHAPED 0
uniform sampler2D picture;
in vec2 uv, point;
flat in vec4 tint, bounds, outline;
out vec4 pixel;
void main() {
    pixel = texture(picture, uv, -0.6) * tint;
    if (SHAPED == 1) {
        float down = (point.y - bounds.y) / bounds.w;
        vec2 centre = bounds.xy + bounds.zw / 2.0 + vec2(outline.y * down, 0.0);
        vec2 reach = abs(point - centre) - vec2(bounds.z + outline.z * down, bounds.w) / 2.0 + outline.x;
        float outside = length(max(reach, 0.0)) + min(max(reach.x, reach.y), 0.0) - outline.x;
        pixel *= clamp(0.5 * min(1.0, outline.w) - outside * outline.w, 0.0, 1.0);
    }
}
"""


class Quads:
    """A batch of quads. Each has a box, its corners in the texture, a tint, and a form that only a `shaped` batch uses.

    The form is a corner radius, how far the bottom edge is shifted sideways, how much wider that edge is, and the
    sharpness of the outline in pixels a unit.
    """

    def __init__(self, context: ArcadeContext, *, shaped: bool) -> None:
        self._context = context
        self._program = context.program(
            vertex_shader=VERTEX, fragment_shader=FRAGMENT, defines={"SHAPED": str(int(shaped))}
        )
        self._buffer = context.buffer(reserve=MOST_QUADS * FLOATS_A_QUAD * 4, usage="stream")
        corners = context.buffer(data=array("f", (0, 0, 1, 0, 0, 1, 1, 1)))
        layout = [
            gl.BufferDescription(corners, "2f", ["corner"]),
            gl.BufferDescription(self._buffer, "4f 4f 4f 4f", ["box", "source", "paint", "form"], instanced=True),
        ]
        self._geometry = context.geometry(layout, mode=context.TRIANGLE_STRIP)
        self._texture: gl.Texture2D | None = None
        self._waiting: list[float] = []

    def begin(self, view: Corners, blend: Blend = "over") -> None:
        """Starts a batch. `view` is the left, top, width and height that fill the screen."""
        self.flush()
        self._program["view"] = view
        self._context.enable_only(self._context.BLEND)
        self._context.blend_func = BLENDS[blend]

    def add(self, texture: gl.Texture2D, quad: tuple[float, ...]) -> None:
        if texture is not self._texture or len(self._waiting) == MOST_QUADS * FLOATS_A_QUAD:
            self.flush()
            self._texture = texture
        self._waiting += quad

    def flush(self) -> None:
        if self._waiting and self._texture:
            self._buffer.orphan(size=len(self._waiting) * 4)
            self._buffer.write(array("f", self._waiting))
            self._texture.use(0)
            self._geometry.render(self._program, vertices=4, instances=len(self._waiting) // FLOATS_A_QUAD)
            self._waiting.clear()


def texture_of(context: ArcadeContext, pixels: Pixels) -> gl.Texture2D:
    size, data = pixels
    texture = context.texture(size, data=data, wrap_x=gl.CLAMP_TO_EDGE, wrap_y=gl.CLAMP_TO_EDGE)
    texture.build_mipmaps(max_level=2)
    texture.filter = (gl.LINEAR_MIPMAP_NEAREST, gl.LINEAR)
    return texture
