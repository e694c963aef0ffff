"""Access control. A request needs the token from the printed address, and must not come from another site."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def guard(token: str, port: int) -> Middleware:
    hosts = {f"{LOOPBACK}:{port}", f"localhost:{port}"}
    cookie = f"lightrender-{port}"  # browsers share cookies between ports

    def is_token(text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), token.encode())

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host")
        if host not in hosts:
            raise web.HTTPForbidden(text=f"The lab answers only at {LOOPBACK}:{port}. A tunnel needs the same port.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="The lab answers only its own page.")
        if is_token(request.query.get("token", "")):
            response = await handler(request)
            if not response.prepared:
                response.set_cookie(cookie, token, httponly=True, samesite="Strict")
            return response
        # A page on another port also sends the cookie, and sends no Origin header when it requests an image.
        is_from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site")
        if is_from_elsewhere or not is_token(request.cookies.get(cookie, "")):
            raise web.HTTPForbidden(text="Open the address that `lightrender lab` printed, with its token.")
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
