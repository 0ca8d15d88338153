"""The web app of one station."""

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline

from gazed import __version__
from gazed.api import exports, frames, models, profiles, recordings, samples, source, stream, validations
from gazed.api.access import Access
from gazed.api.failures import Failure, handle_failures
from gazed.api.guard import Guard
from gazed.api.static import serve_static
from gazed.station.station import Station

_RESOURCES = (samples, models, stream, frames, source, profiles, validations, recordings, exports)
_DESCRIPTION = (
    "Three calls are enough: post targets to `/v1/profiles/{name}/samples` as you show them, "
    "fit with `/v1/profiles/{name}/models`, and listen to `/v1/gaze`."
)


def make_app(station: Station, access: Access) -> FastAPI:
    app: FastAPI = FastAPIOffline(
        title="gazed",
        version=__version__,
        description=_DESCRIPTION,
        redoc_url=None,
        redirect_slashes=False,
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.state.station = station
    for resource in _RESOURCES:
        app.include_router(resource.router, prefix="/v1", responses={"4XX": {"model": Failure}})
    serve_static(app)
    handle_failures(app)

    @app.get("/healthz", tags=["source"])
    async def health() -> dict[str, bool]:
        """Answers with no token, and tells nothing else."""
        return {"ok": True}

    # The guard is outermost, so only the origins that it admits ever get CORS headers.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["Content-Disposition"],
    )
    app.add_middleware(Guard, access=access)
    return app
