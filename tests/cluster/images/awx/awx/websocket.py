"""Stands in for daphne: a browser with a session may subscribe to groups. No event is ever sent."""

import asyncio
import json
from http import HTTPStatus
from http.cookies import SimpleCookie

from websockets.asyncio.server import serve

import awx


def user_of(cookies):
    # Django starts with the first browser, since most tests have none.
    import django

    awx.prepare_env()
    django.setup()
    from django.conf import settings
    from django.contrib.sessions.backends.db import SessionStore

    return SessionStore(cookies.get(settings.SESSION_COOKIE_NAME)).get("_auth_user_id")


async def admit(connection, request):
    cookies = {name: each.value for name, each in SimpleCookie(request.headers.get("Cookie", "")).items()}
    connection.token = cookies.get("csrftoken")
    connection.user = cookies and await asyncio.to_thread(user_of, cookies)
    return None if connection.user else connection.respond(HTTPStatus.FORBIDDEN, "")


async def talk(connection):
    await connection.send(json.dumps({"accept": True, "user": int(connection.user)}))
    async for text in connection:
        message = json.loads(text)
        answer = {"error": "access denied to channel"}
        if message["xrftoken"] == connection.token:
            answer = {"groups_current": [f"{name}-{each}" for name, ids in message["groups"].items() for each in ids]}
        await connection.send(json.dumps(answer))


async def main():
    # Pings as often as daphne's keep an idle connection alive in nginx.
    async with serve(talk, "127.0.0.1", 8051, process_request=admit, open_timeout=60, ping_interval=20) as server:
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
