from rest_framework import pagination, serializers

from bookshop.api import routes

urlpatterns = routes(serializers, pagination.CursorPagination, "pk")
