"""A student's process that outlives hangs and crashes: it starts again and replays what had worked."""

import contextlib
from collections.abc import Mapping
from typing import Any

from autograder.sandbox.processes import STEPS_A_HAND_IN, Sandbox
from autograder.sandbox.session import CRASHED, Session, Stopped

MAX_RESTARTS = 60
MAX_TEXT = 11_000

Request = dict[str, Any]


class OutOfTime(Exception):
    """The hand-in as a whole has used up its time."""


class Kernel(contextlib.ExitStack):
    def __init__(self, sandbox: Sandbox, files: Mapping[str, bytes]) -> None:
        super().__init__()
        self._sandbox, self._files = sandbox, files
        self._session: Session | None = None
        self._history: list[Request] = []
        self._spent = 0.0
        self._restarts = 0

    def run_cell(self, source: str) -> tuple[dict[str, Any], str]:
        """Run a cell, without any statement that hangs or crashes. Returns the reply, and why one did."""
        request: Request = {"do": "run", "source": source, "forgiving": True, "stopped": []}
        reason = ""
        while True:
            try:
                return self._ask(request), reason
            except Stopped as stop:
                reason = reason or stop.reason
                if stop.at is None or stop.at in request["stopped"]:
                    return {}, reason
                request["stopped"].append(stop.at)

    def run_test(self, statement: str) -> dict[str, Any]:
        return self._ask({"do": "run", "source": statement, "forgiving": False, "stopped": []})

    def observe(self, exercise: str, arguments: tuple[str, ...], seed: int) -> dict[str, Any]:
        return self._ask({"do": "observe", "exercise": exercise, "arguments": arguments, "seed": seed})

    def _ask(self, request: Request) -> dict[str, Any]:
        try:
            reply = self._ask_once(request)
        except Stopped as stop:
            if stop.reason != CRASHED:
                raise
            reply = self._ask_once(request)  # a crash counts only if it recurs: the machine may have caused it
        if request["do"] == "run":
            self._history.append(request)
        return reply | {key: str(reply.get(key) or "")[:MAX_TEXT] for key in ("output", "error")}

    def _ask_once(self, request: Request) -> dict[str, Any]:
        session = self._live_session()
        try:
            return session.ask(request)
        except Stopped:
            self._drop(session)
            raise

    def _live_session(self) -> Session:
        while True:
            spent = self._spent + (self._session.spent if self._session else 0)
            if spent > self._sandbox.seconds * STEPS_A_HAND_IN or self._restarts > MAX_RESTARTS:
                raise OutOfTime
            if self._session:
                return self._session
            self._session = session = self.enter_context(self._sandbox.session(self._files))
            try:
                for past in self._history:
                    session.ask(past)
            except Stopped:
                self._drop(session)

    def _drop(self, session: Session) -> None:
        self._spent += session.spent
        self._restarts += 1
        self._session = None
        self.close()
