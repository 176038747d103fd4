from tests.workspace.pages import visit  # noqa: F401
