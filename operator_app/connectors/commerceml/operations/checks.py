"""Checks the storefront, the watched folder and the upload for `doctor`."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

from operator_app.connectors.commerceml import causes, files, monitoring, pictures, revisions
from operator_app.connectors.commerceml.cycles import FOLDER, STOREFRONT, UPLOAD
from operator_app.connectors.commerceml.folder import checked_folder
from operator_app.connectors.commerceml.settings import ExportSettings, StorefrontSettings
from operator_app.connectors.commerceml.storefront import Storefront
from operator_app.core.problems import Problem
from operator_app.operations.node import Node
from operator_app.store.health import Role


def checks(node: Node) -> dict[str, Callable[[], Problem]]:
    exports = node.settings.section(ExportSettings)
    parts = {
        STOREFRONT: (monitoring.has_storefront(node.store), _storefront),
        FOLDER: (bool(exports.folder), _folder),
        UPLOAD: (exports.upload.enabled, _upload),
    }
    return {name: partial(check, node) for name, (is_used, check) in parts.items() if is_used}


def _storefront(node: Node) -> Problem:
    settings, expected = node.settings.section(StorefrontSettings), revisions.expected(node.store)
    with closing(Storefront(settings, node.home, node.secrets)) as storefront:
        storefront.check()
        if storefront.revision() < expected:
            return causes.STOREFRONT_OLDER.problem()
        with files.disk_troubles():
            folder = files.chosen_folder(node.home, settings.pictures)
            if pictures.are_gone(storefront, folder):
                return causes.PICTURES_GONE.problem(folder=folder)
    warned = (warning.problem for warning in revisions.warnings(node.store) if warning.problem)
    return next(warned, causes.STOREFRONT_ANSWERS.problem())


def _folder(node: Node) -> Problem:
    checked_folder(node.home, node.settings)
    return causes.FOLDER_READY.problem()


def _upload(node: Node) -> Problem:
    from aiohttp import web

    from operator_app.connectors.commerceml import upload

    if node.engine.report():  # it holds the port, and may have the password in memory only
        return node.store.health.get(UPLOAD, Role.WORK).problem or causes.UPLOAD_READY.problem()
    node.secrets.get(upload.SECRET)
    settings = node.settings.section(ExportSettings).upload
    with upload.http_server(web.Application(), settings, node.home):
        return causes.UPLOAD_READY.problem()
