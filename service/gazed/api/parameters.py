"""What many calls take."""

from typing import Annotated

from fastapi import Depends, Path, Query
from starlette.requests import HTTPConnection

from gazed.api.guard import require_full_trust
from gazed.station.names import check_name
from gazed.station.station import Station

MAX_ID = 2**53


async def _station(connection: HTTPConnection) -> Station:
    station: Station = connection.app.state.station
    return station


async def _profile_name(name: Annotated[str, Path(examples=["ada"])]) -> str:
    return check_name(name)


TheStation = Annotated[Station, Depends(_station)]
ProfileName = Annotated[str, Depends(_profile_name)]
Id = Annotated[int, Path(ge=0, le=MAX_ID, examples=[1])]
IdFilter = Annotated[int | None, Query(ge=0, le=MAX_ID)]
PRIVATE = [Depends(require_full_trust)]
"""For a route's `dependencies`: other pages are refused."""
