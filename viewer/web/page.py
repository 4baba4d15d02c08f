"""The page itself, with its art and its font."""

import io
from pathlib import Path
from typing import Literal

import segno
from fastapi import APIRouter, HTTPException
from fastapi.responses import FileResponse, Response

from viewer.art.drawing.fonts import font_file
from viewer.art.manifest import Manifest
from viewer.stage.studio import Studio
from viewer.web import house_style

STATIC = Path(__file__).parent / "static"
_FOR_EVER = {"Cache-Control": "max-age=31536000, immutable"}
FONTS = {"regular": font_file("Regular"), "bold": font_file("SemiBold")}


def routes(studio: Studio) -> APIRouter:
    router = APIRouter(tags=["page"])

    @router.get("/", response_class=FileResponse)
    async def page() -> FileResponse:
        """The web viewer."""
        return FileResponse(STATIC / "index.html")

    @router.get("/static/house-style.js", include_in_schema=False)
    async def style_module() -> Response:
        return Response(house_style.MODULE, media_type="text/javascript")

    @router.get("/static/house-style.css", include_in_schema=False)
    async def style_sheet() -> Response:
        return Response(house_style.SHEET, media_type="text/css")

    @router.get("/api/atlas")
    async def atlas() -> Manifest:
        """How the town is drawn. Its files are under /art/{key}/, with the key from the WebSocket's `atlas`."""
        return studio.atlas.manifest

    @router.get("/art/{key}/{file}", response_class=FileResponse, responses={404: {"description": "Unknown"}})
    async def art(key: str, file: str) -> FileResponse:
        """One of the atlas's pictures."""
        current = studio.atlas
        if key != current.key or file not in current.manifest.files:
            raise HTTPException(404, "The atlas has no such file.")
        return FileResponse(current.folder / file, headers=_FOR_EVER)

    @router.get("/font/{weight}.ttf", response_class=FileResponse)
    async def font(weight: Literal["regular", "bold"]) -> FileResponse:
        """Hind, which has the rupee sign."""
        return FileResponse(FONTS[weight], headers=_FOR_EVER)

    @router.get("/qr.svg", response_class=Response)
    def qr_code() -> Response:
        """The page's LAN address, for a phone's camera."""
        picture = io.BytesIO()
        segno.make_qr(studio.page_url).save(picture, "svg", light="white", omitsize=True)
        return Response(picture.getvalue(), media_type="image/svg+xml")

    return router
