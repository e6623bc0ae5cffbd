"""The command that runs the app."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goeswith.cli import options


def serve(
    folders: Annotated[
        list[Path],
        Argument(metavar="DIR...", help="Model folders. A new or empty one starts a wardrobe."),
    ],
    host: Annotated[str, Option(help="0.0.0.0 lets a phone in, with a token.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    token: Annotated[
        options.Many,
        Option(
            envvar="GOESWITH_TOKEN",
            show_envvar=True,
            help="Asked of every request. One for each DIR.",
        ),
    ] = (),
    new_token: Annotated[
        bool, Option("--new-token", help="Replace the tokens that were made for these folders.")
    ] = False,
    allow_host: Annotated[
        options.Many, Option(metavar="H", help="A name that the server is reached by.")
    ] = (),
    allow_origin: Annotated[
        options.Many, Option(metavar="URL", help="A site whose pages may call the API.")
    ] = (),
    read_only: Annotated[
        bool,
        Option("--read-only", help="For the public: nothing is saved, and nothing private shown."),
    ] = False,
    public_column: Annotated[
        options.Many, Option(metavar="NAME", help="A further column that --read-only shows.")
    ] = (),
) -> None:
    """Open the styling app and its HTTP API."""
    from goeswith.web.guard import Access
    from goeswith.web.server import serve

    access = Access("", allow_host, allow_origin, read_only, public_column)
    serve(folders, host, port, access, list(filter(None, token)), new_token)
