"""Telling the visitor where their data is kept."""

from contextlib import suppress

import streamlit as st

from reliability.dashboard import entrance, visitors
from reliability.dashboard.text import say
from reliability.dashboard.workspace import workspace
from reliability.storage.workspace.errors import WorkspaceError
from reliability.storage.workspace.shelf import LOCAL, Shelf, megabytes


def where_data_is_kept() -> None:
    shelf = workspace().shelf
    say(_place(shelf) + _room(shelf), "note")


def sign_out_button() -> None:
    if visitors.uses_oidc():
        st.button("Sign out", on_click=st.logout, type="tertiary", icon=":material/logout:")


def _place(shelf: Shelf) -> str:
    if shelf.folder and shelf.person == LOCAL:
        return f"Your files and changes are kept as you work, on this computer, in {shelf.folder}."
    if shelf.folder:
        return (
            f"You are signed in as {shelf.person}. Your files and changes are kept as you work, on this "
            "server. "
            "Other visitors see only the studies that you share with them."
        )
    if entrance.is_guest():
        cause = "This visit"
    elif visitors.workspace_folder():
        cause = "This server cannot tell its visitors apart, so it"
    else:
        cause = "This server"
    return (
        f"{cause} keeps nothing on disk. Your studies are held in its memory for this tab alone, until you "
        "close or refresh it."
    )


def _room(shelf: Shelf) -> str:
    with suppress(WorkspaceError):
        if shelf.quota:
            return f" You use {megabytes(shelf.bytes_used())} of your {megabytes(shelf.quota)}."
    return ""
