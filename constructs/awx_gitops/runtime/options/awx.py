"""The options of the programs that set AWX up, and of those in its pods."""

from __future__ import annotations

from typing import TypedDict

from .common import Program


class Gate(TypedDict):
    # The roles of the Secrets that AWX gets a checked copy of.
    copy: list[str]


class ReceptorIdentity(TypedDict, total=False):
    node: str
    hosts: list[str]
    # Take the host from the node's Route.
    route: bool
    addresses: list[str]


class Admin(TypedDict):
    user: str
    email: str


class Setup(TypedDict):
    name: str
    admin: Admin
    preload: bool
    # Each mesh node's public host, or None if its Route has it.
    mesh: dict[str, str | None]
    # The managed database's claim.
    claim: str | None
    upgrade_from: int | None
    backup_first: bool


GATE = Program[Gate]("gate")
RECEPTOR_IDENTITY = Program[ReceptorIdentity]("receptor_identity")
SETUP = Program[Setup]("setup")
