"""Every failure, in one shape."""

from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from gazed.errors import GazedError, InputError, LimitError, NotFoundError, StorageError

_STATUS = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "source_lost": 409,
    "too_large": 413,
    "bad_input": 422,
    "no_eyes": 422,
    "fit_failed": 422,
    "storage": 507,
}
_HTTP_CODES = {404: "not_found", 413: "too_large"}


class Problem(BaseModel):
    code: str
    message: str


class Failure(BaseModel):
    """The message says what happened and what to do next."""

    error: Problem


def error_response(error: GazedError) -> Response:
    return _response(error.code, str(error), _STATUS.get(error.code, 500))


def invalid(errors: Sequence[Any]) -> InputError:
    """One message for pydantic's list of errors. It never repeats the input, which may be huge."""
    faults = [f"{'.'.join(str(part)[:60] for part in e['loc']) or 'message'}: {e['msg'][:200]}" for e in errors[:3]]
    kind = LimitError if any(e["type"] in ("too_long", "string_too_long") for e in errors[:3]) else InputError
    return kind(f"{'; '.join(faults)}. Correct that and send it again; /docs has examples.")


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(GazedError)
    async def ours(request: Request, error: GazedError) -> Response:
        return error_response(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        return error_response(invalid(error.errors()))

    @app.exception_handler(HTTPException)
    async def routing(request: Request, error: HTTPException) -> Response:
        message = f"{error.detail.rstrip('.')}. /docs lists the calls."
        response = _response(_HTTP_CODES.get(error.status_code, "bad_input"), message, error.status_code)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(OSError)
    async def disk(request: Request, error: OSError) -> Response:
        if isinstance(error, FileNotFoundError):
            return error_response(NotFoundError("It was deleted while it was being read. List what is left."))
        return error_response(
            StorageError(f"The data folder failed: {error.strerror}. Free some space, then try again.")
        )

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return _response("failed", "gazed failed on this request. Its log has the details; please report them.", 500)


def _response(code: str, message: str, status: int) -> Response:
    text = message.encode(errors="backslashreplace").decode()
    body = Failure(error=Problem(code=code, message=text)).model_dump_json()
    return Response(body, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None, "application/json")
