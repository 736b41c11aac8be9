"""Runs the cudapick program. Only modules that every Python has loaded already are imported."""

import os
import sys

PROGRAM = os.path.join(os.path.dirname(__file__), "bin", "cudapick.exe" if sys.platform == "win32" else "cudapick")


def output_of(arguments: list[str], environ: dict[str, str]) -> bytes:
    """Standard output. What it writes to standard error, such as a loader's warning, goes to this process's."""
    command = [PROGRAM, *arguments]
    if sys.platform == "win32":
        import subprocess

        return subprocess.run(command, env=environ, stdout=subprocess.PIPE).stdout
    else:
        # Importing subprocess would take longer than the answer.
        reader, writer = os.pipe()
        with open(reader, "rb") as pipe:
            try:
                actions = [(os.POSIX_SPAWN_DUP2, writer, 1)]
                child = os.posix_spawn(PROGRAM, command, environ, file_actions=actions)
            finally:
                os.close(writer)
            try:
                return pipe.read()
            finally:
                pipe.close()
                try:
                    os.waitpid(child, 0)
                except ChildProcessError:
                    pass  # The host program ignores SIGCHLD.
