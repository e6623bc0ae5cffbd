"""The command that runs the app."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from goeswith import layout
from goeswith.cli import options
from goeswith.errors import InputError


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
    count: Annotated[
        bool, Option("--count", help="Count the widget's views, clicks and adds to cart.")
    ] = False,
    compare: Annotated[
        float,
        Option(
            min=0,
            max=0.5,
            metavar="SHARE",
            help="Count, and give this share of views random partners.",
        ),
    ] = 0,
    shop: Annotated[
        str | None, Option(metavar="URL", help="Sync with this shop, at once and then on a timer.")
    ] = None,
    write: Annotated[
        bool, Option("--write", help="Let each sync write links to the shop.")
    ] = False,
    every: Annotated[
        float, Option(min=0.01, max=1000, metavar="HOURS", help="The time between two syncs.")
    ] = 6,
    orders: options.Orders = True,
) -> None:
    """Open the styling app and its HTTP API."""
    from goeswith.web.guard import Access
    from goeswith.web.server import serve
    from goeswith.web.syncing import Schedule

    access, schedule = (
        Access("", allow_host, allow_origin, read_only, public_column, count, compare),
        None,
    )
    if shop:
        from goeswith.api.syncer import platform_at

        platform_at(shop)  # It names a wrong address or missing credentials now.
        if len(folders) > 1 or not layout.is_model_folder(folders[0]):
            raise InputError("--shop takes one model folder; make it with `goeswith sync` first")
        flags = ["--write"] * write + ["--no-orders"] * (not orders)
        schedule = Schedule([f"--shop={shop}", *flags], every)
    elif write:
        raise InputError("--write needs --shop URL")
    serve(folders, host, port, access, list(filter(None, token)), new_token, schedule)
