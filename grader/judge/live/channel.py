"""Carry a conversation's messages to one instance, which may ask back during a request."""

import threading
from queue import SimpleQueue

from grader.judge.runner import HelperAnswer, Trap
from grader.judge.session import HELPER_CALL_FUEL, Session

MAX_ASKED = 16_000_000  # Characters in all the callbacks of one conversation.


class Channel:
    """An instance cannot be entered while it runs. So a request that may ask back gets a thread.

    That thread waits inside the guest's question. The check's own thread answers it, or sends the
    guest another operation first. Only one of the two ever runs.
    """

    def __init__(self, session: Session) -> None:
        self.is_asking = False  # The guest waits for the next message, inside a request.
        self.fuel_used = 0  # By the last request that ended.
        self._allowance = session.source.allowance
        self._session = session
        self._instance = session.instance_for_a_conversation()
        self._ask_helper = self._instance.ask_helper
        self._thread: threading.Thread | None = None
        self._from_guest: SimpleQueue[tuple[bool, str | Trap | BaseException]] = SimpleQueue()
        self._to_guest: SimpleQueue[str | Trap] = SimpleQueue()
        self._asked = 0

    def send(self, name: str, fuel: int, may_ask: bool, message: str, **more: object) -> str | Trap:
        """The guest's next message. `name` and `fuel` count only if this begins a request."""
        if self.is_asking:
            self._to_guest.put(message)
        elif may_ask:
            self._thread = threading.Thread(target=self._serve, args=(name, fuel, message, more))
            self._thread.start()
        else:
            return self._request(name, fuel, message, more)
        self.is_asking, news = self._from_guest.get()
        if not self.is_asking:
            self._join()
        if isinstance(news, BaseException):
            raise news
        return news

    def close(self, is_reusable: bool) -> None:
        if self._thread:
            self._to_guest.put(Trap.OTHER)
            self._join()
            is_reusable = False
        if is_reusable:
            self._session.take_back(self._instance)
        else:
            self._instance.close()

    def _join(self) -> None:
        if self._thread:
            self._thread.join()
        self._thread = None

    def _request(self, name: str, fuel: int, message: str, more: dict[str, object]) -> str | Trap:
        source = self._session.source
        body, self.fuel_used = source.request(self._instance, name, fuel, message=message, **more)
        return body

    def _serve(self, name: str, fuel: int, message: str, more: dict[str, object]) -> None:
        news: str | Trap | BaseException
        self._instance.ask_helper = self._on_question
        try:
            news = self._request(name, fuel, message, more)
        except BaseException as error:
            news = error
        self._instance.ask_helper = self._ask_helper
        self._from_guest.put((False, news))

    def _on_question(self, question: str, fuel: int) -> HelperAnswer:
        if self._ask_helper and not question.startswith("{"):  # A stand-in's call is a list.
            return self._ask_helper(question, fuel)
        self._asked += len(question)
        if self._asked > MAX_ASKED:
            return HelperAnswer(Trap.MEMORY, 0)
        self._allowance.charge(HELPER_CALL_FUEL)
        self._from_guest.put((True, question))
        return HelperAnswer(self._to_guest.get(), 0)
