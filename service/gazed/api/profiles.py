"""Profiles, and who sits at the station."""

from fastapi import APIRouter
from pydantic import Field

from gazed.api.parameters import PRIVATE, ProfileName, TheStation
from gazed.errors import NotFoundError
from gazed.screen import Screen
from gazed.station.looks import Request
from gazed.station.names import check_name
from gazed.store.profiles import Profile

router = APIRouter(tags=["profiles"])
_EXAMPLE = {"width_px": 1920, "height_px": 1080, "width_mm": 531, "height_mm": 299, "distance_mm": 600}


class ProfileChange(Request):
    screen: Screen | None = Field(None, examples=[_EXAMPLE])


class ProfileChoice(Request):
    name: str = Field(examples=["ada"])


@router.get("/profiles")
def list_profiles(station: TheStation) -> list[Profile]:
    return station.store.profiles.all()


@router.get("/profiles/{name}")
def get_profile(station: TheStation, name: ProfileName) -> Profile:
    return station.store.profiles.get(name)


@router.put("/profiles/{name}")
async def put_profile(station: TheStation, name: ProfileName, change: ProfileChange | None = None) -> Profile:
    """Create a profile, or set its screen. The sizes in millimetres give errors in degrees."""
    return await station.people.put(name, change.screen if change else None)


@router.delete("/profiles/{name}", status_code=204, dependencies=PRIVATE)
async def delete_profile(station: TheStation, name: ProfileName) -> None:
    """Erase everything about a person."""
    await station.people.delete(name)


@router.get("/active-profile")
def get_active_profile(station: TheStation) -> Profile:
    if (name := station.seat.chosen) is None:
        raise NotFoundError("No profile is chosen. PUT one here.")
    return station.store.profiles.get(name)


@router.put("/active-profile")
async def choose_profile(station: TheStation, choice: ProfileChoice) -> Profile:
    """Say who sits at the station, for Open Gaze clients. Anyone else's model is deactivated."""
    return await station.people.choose(check_name(choice.name))


@router.delete("/active-profile", status_code=204, dependencies=PRIVATE)
async def clear_active_profile(station: TheStation) -> None:
    station.seat.chosen = None
