"""Tying the worker and its pool to the life of their parent.

``PythonSlicer`` is only a launcher, so ending it would leave the interpreter and its pool running. The parent makes a
`ProcessTree` and the worker calls `join_tree`. From then on the whole tree ends when the parent says so or dies.
"""

import os
import subprocess
import sys
from typing import Any

if sys.platform == "win32":
    import ctypes
    import uuid
    from ctypes import wintypes

    _KILL_ON_JOB_CLOSE = 0x2000
    _EXTENDED_LIMIT_INFORMATION = 9
    _ASSIGN_PROCESS = 0x1

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenJobObjectW.restype = wintypes.HANDLE
    _kernel.GetCurrentProcess.restype = wintypes.HANDLE

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory_limits", ctypes.c_size_t * 4),
        )

    def _checked(result: int | None) -> int:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return result

    class ProcessTree:
        """A job object, whose processes Windows ends when its last handle closes. Only the parent keeps a handle."""

        def __init__(self, command: list[str], environment: dict[str, str], **options: Any) -> None:
            name = f"lnfs-{uuid.uuid4().hex}"
            self._job = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, name)))
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
            size = ctypes.sizeof(limits)
            _checked(
                _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size)
            )
            # A hidden console, which the pool inherits. With none, each process would open a window of its own.
            hidden = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESHOWWINDOW, wShowWindow=subprocess.SW_HIDE)
            environment = {**environment, "LNFS_JOB": name}
            self.process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, startupinfo=hidden, **options
            )

        def end(self) -> None:
            """End every process of the tree."""
            _kernel.CloseHandle(self._job)
            self.process.kill()
            self.process.wait()

    def join_tree() -> None:
        """Enter the parent's job. If the parent has already closed it, this raises and so ends the worker."""
        job = wintypes.HANDLE(_checked(_kernel.OpenJobObjectW(_ASSIGN_PROCESS, False, os.environ["LNFS_JOB"])))
        _checked(_kernel.AssignProcessToJobObject(job, wintypes.HANDLE(_kernel.GetCurrentProcess())))
        _kernel.CloseHandle(job)

else:
    import signal
    import threading
    from contextlib import suppress

    class ProcessTree:
        """A process group, with a pipe to its standard input that closes when the parent dies.

        It is ended with SIGTERM, which stops Python at once, except for joblib's resource tracker: that one first
        removes the pool's semaphores and temporary files.
        """

        def __init__(self, command: list[str], environment: dict[str, str], **options: Any) -> None:
            self.process = subprocess.Popen(
                command, env=environment, stdin=subprocess.PIPE, start_new_session=True, **options
            )

        def end(self) -> None:
            """End every process of the tree."""
            with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
                os.killpg(self.process.pid, signal.SIGTERM)
            self.process.kill()
            self.process.communicate()

    def join_tree() -> None:
        """End this process's group when the parent's pipe closes."""

        def watch() -> None:
            os.read(0, 1)
            os.killpg(os.getpgrp(), signal.SIGTERM)

        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        threading.Thread(target=watch, daemon=True).start()
