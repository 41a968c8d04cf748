"""What happens when a cell has run, or runs again."""

from collections.abc import Callable
from functools import partial
from typing import Any

from IPython.core.getipython import get_ipython

from kddlib.live.live import Live, follow, on_open

_runs: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def follow_cells() -> None:
    """Let a cell that is run again close its explorers, and update those that use its functions."""
    if shell := get_ipython():
        on_open.append(close_on_rerun)
        follow(None, shell.user_ns)
        shell.events.register("post_run_cell", partial(_after_cell, shell.user_ns))


def _after_cell(names: dict[str, Any], result: Any) -> None:
    # IPython gives no result for a cell that the kernel cancelled.
    if result and isinstance(result.error_in_exec, KeyboardInterrupt):
        from kddlib.live.session import halt_after

        halt_after(result.error_in_exec)
    follow(_cell(_request()), names)


def close_on_rerun(live: Live) -> None:
    """Close `live` once a later run of the current cell makes something in its place."""
    if not (request := _request()):
        return
    cell = _cell(request) or request["content"]["code"]
    run, closers = _runs.get(cell, ("", []))
    if run != request["header"]["msg_id"]:
        while closers:
            closers.pop()()
    _runs[cell] = request["header"]["msg_id"], [*closers, live.close]


def _request() -> Any:
    """The message that asked for the current cell to be run, if there is one."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return request if request.get("header", {}).get("msg_type") == "execute_request" else {}


def _cell(request: Any) -> Any:
    metadata = request.get("metadata", {})
    return metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
