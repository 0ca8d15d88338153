"""Runs an export in a child process, so that it never holds the interpreter while gaze waits."""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import ParamSpec

from gazed.errors import ConflictError, GazedError

Arguments = ParamSpec("Arguments")
_AT_ONCE = asyncio.Semaphore(2)


async def in_child(work: Callable[Arguments, object], *arguments: Arguments.args, **named: Arguments.kwargs) -> None:
    """Raises the work's own error. The child is ended if the service stops first."""
    command, pipe = (sys.executable, "-P", __file__), asyncio.subprocess.PIPE
    async with _AT_ONCE:
        child = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, start_new_session=True)
        try:
            failure, _ = await child.communicate(pickle.dumps(partial(work, *arguments, **named)))
        except asyncio.CancelledError:
            raise ConflictError("The service is stopping. `gazed export` and `gazed report` work without it.") from None
        finally:
            with suppress(ProcessLookupError):
                child.kill()
    if failure:
        raise pickle.loads(failure)
    if child.returncode:
        raise GazedError(f"The export failed with status {child.returncode}. The service's log may say why.")


def _work() -> None:
    if sys.platform != "win32":
        os.nice(5)
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        pickle.load(sys.stdin.buffer)()
    except (GazedError, OSError) as error:
        pickle.dump(error, answer)
        answer.flush()


if __name__ == "__main__":
    _work()
