"""Keeps ipykernel 7.0 to 7.3 from going deaf."""

from IPython.core.getipython import get_ipython


def reply_through_stream() -> None:
    """Make the kernel send its replies as ipykernel 7.4 does.

    These versions write a reply straight to the socket, which swallows the wake-up call of a
    request that arrives just then. The kernel then stays idle and reads nothing more. Figures ask
    for their frames while Run All's replies go out, so they bring that about. The same hang can
    happen as the kernel starts, before kddlib is imported, so constraints.txt installs 7.4.
    """
    kernel = getattr(get_ipython(), "kernel", None)
    thread = getattr(kernel, "shell_channel_thread", None)
    if kernel and thread and hasattr(thread.manager, "_shell_socket"):
        thread.manager._shell_socket = kernel.shell_stream
