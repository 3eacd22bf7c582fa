"""The test servers, as Django's settings name them."""

from harness.servers.daemon import HOST


def django_database(server):
    if server.family == "sqlite":
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": str(server.file)}
    engine = {"postgres": "postgresql", "mysql": "mysql"}[server.family]
    login = {"HOST": HOST, "PORT": server.port, "USER": server.user, "PASSWORD": server.password}
    return {"ENGINE": f"django.db.backends.{engine}", "NAME": "ids", **login}
