"""Chat completions through the gateway, or through its offline stand-in `mock://echo`."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_used = {"max_calls": 0, "max_tokens": 0}


class LLMError(Exception):
    def __init__(self, message: str, status_code: int | None = None, error_code: str | None = None) -> None:
        super().__init__(message)
        self.status_code = status_code
        self.error_code = error_code


def complete(
    model: str | None = None,
    messages: list[dict[str, Any]] | None = None,
    *,
    max_retries: int = 1,
    timeout: float = 185,
    **params: Any,
) -> dict[str, Any]:
    gateway, token = os.environ.get("NOJ_LLM_GATEWAY_URL"), os.environ.get("NOJ_LLM_TOKEN")
    allowed = [name.strip() for name in os.environ.get("NOJ_LLM_ALLOWED_MODELS", "").split(",") if name.strip()]
    model = model or next(iter(allowed), None)
    if not gateway or not token:
        raise LLMError("this problem has no LLM gateway; declare `llm` in problem.json")
    if not messages or not model:
        raise LLMError("a completion needs messages and a model")
    if not gateway.startswith("mock://"):
        body = {"model": model, "messages": messages, **params}
        return _post(f"{gateway.rstrip('/')}/v1/chat/completions", token, body, max_retries, timeout)
    if allowed and model not in allowed:
        raise LLMError(f"the model {model} is not allowed", 403, "model_not_allowed")
    return _echo(gateway.partition("?")[2], model, messages)


def _echo(query: str, model: str, messages: list[dict[str, Any]]) -> dict[str, Any]:
    for name, _, limit in (setting.partition("=") for setting in query.split("&")):
        if name in _used and _used[name] >= int(limit):
            raise LLMError(f"the budget {name} is used up", 429, "out_of_usage")
    texts = [(message.get("role"), str(message.get("content", ""))) for message in messages]
    reply = next((text for role, text in reversed(texts) if role == "user"), "")
    prompt_tokens, reply_tokens = sum(len(text) for _, text in texts) // 4 + 1, len(reply) // 4 + 1
    total = prompt_tokens + reply_tokens
    _used["max_calls"] += 1
    _used["max_tokens"] += total
    return {
        "id": f"mock-{_used['max_calls']}",
        "object": "chat.completion",
        "model": model,
        "choices": [{"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": reply_tokens, "total_tokens": total},
    }


def _post(url: str, token: str, body: dict[str, Any], retries: int, timeout: float) -> dict[str, Any]:
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    try:
        with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=timeout) as response:
            completion: dict[str, Any] = json.load(response)
            return completion
    except (OSError, ValueError) as error:
        status, code = (error.code, _error_code(error.read())) if isinstance(error, HTTPError) else (None, None)
        if retries > 0 and (status is None or status >= 500):
            return _post(url, token, body, retries - 1, timeout)
        raise LLMError(f"the gateway failed: {error}", status, code) from error


def _error_code(body: bytes) -> str | None:
    try:
        return str(json.loads(body)["error"])
    except (ValueError, LookupError, TypeError):
        return None
