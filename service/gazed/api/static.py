"""The page and the JavaScript client."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from gazed.errors import NotFoundError

_PAGE = Path(__file__).parent / "page"
# A wheel carries the client inside the package. In a checkout it is at the top.
_CLIENT = _PAGE.with_name("client") if _PAGE.with_name("client").is_dir() else _PAGE.parents[3] / "clients/js"
_POLICY = "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob: data:; frame-ancestors 'none'"


def serve_static(app: FastAPI) -> None:
    # Windows takes the type from its registry, where other programs set it wrongly, and browsers then refuse modules.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_PAGE / "index.html", headers={"Content-Security-Policy": _POLICY})

    @app.get("/{name}.js", include_in_schema=False)
    def client(name: str) -> FileResponse:
        for path in _CLIENT.glob("*.js"):
            if path.stem == name:
                return FileResponse(path)
        raise NotFoundError("There is no such script. The client is at /gazed.js.")
