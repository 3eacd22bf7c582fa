from django.contrib import admin
from django.urls import path

from shop.models import Line, Order


class LineInline(admin.TabularInline):
    model = Line


admin.site.register(Order, inlines=[LineInline], search_fields=["id__exact"])
urlpatterns = [path("admin/", admin.site.urls)]
