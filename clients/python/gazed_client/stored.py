"""The profiles and models that the service keeps. Each is a dict, as the API gives it."""

from __future__ import annotations

import builtins
from pathlib import Path

from gazed_client.api import Api, File, Json, profile_path
from gazed_client.errors import ignoring


class Resource:
    def __init__(self, api: Api) -> None:
        self._api = api

    def _one(self, method: str, path: str, body: object = None, **query: object) -> Json:
        return dict(self._api.call(method, path, body, **query))

    def _many(self, path: str, **query: object) -> builtins.list[Json]:
        return list(self._api.call("GET", path, **query))


class Profiles(Resource):
    def list(self) -> builtins.list[Json]:
        return self._many("/v1/profiles")

    def get(self, name: str) -> Json:
        return self._one("GET", profile_path(name))

    def put(self, name: str, **screen: float) -> Json:
        """Create a profile, or set its `width_px` and `height_px`, with `width_mm`, `height_mm` and `distance_mm`."""
        return self._one("PUT", profile_path(name), {"screen": screen or None})

    def choose(self, name: str) -> Json:
        """Say who sits at the station. Anyone else's model is deactivated, and Open Gaze clients calibrate this one."""
        return self._one("PUT", "/v1/active-profile", {"name": name})

    def delete(self, name: str) -> None:
        """Erase that person's samples, models, validations and recordings."""
        self._api.call("DELETE", profile_path(name))


class Models(Resource):
    def list(self, profile: str | None = None) -> builtins.list[Json]:
        """Newest first."""
        return self._many("/v1/models", profile=profile)

    def get(self, model_id: int) -> Json:
        return self._one("GET", f"/v1/models/{model_id:d}")

    def active(self) -> Json | None:
        with ignoring("not_found"):
            return self._one("GET", "/v1/active-model")
        return None

    def activate(self, model_id: int) -> Json:
        return self._one("PUT", "/v1/active-model", {"id": model_id})

    def deactivate(self) -> None:
        self._api.call("DELETE", "/v1/active-model")

    def delete(self, model_id: int) -> None:
        self._api.call("DELETE", f"/v1/models/{model_id:d}")

    def download(self, model_id: int, file: File) -> Path:
        return self._api.download(f"/v1/models/{model_id:d}/file", file)

    def upload(self, file: File, profile: str | None = None, *, activate: bool = False) -> Json:
        """Store a model file, in the profile that it names unless another is given."""
        with Path(file).open("rb") as content:
            return self._one("POST", "/v1/models", content, profile=profile, activate=activate)
