from tests.support.course import home  # noqa: F401
