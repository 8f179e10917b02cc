import base64
import socket

from django.conf import settings
from django.contrib import auth
from django.http import HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.urls import path, reverse

from awx import __version__, content_views, job_views
from awx.main.migrations import is_migrated
from awx.main.models import Instance


def require_migrations(get_response):
    def middleware(request):
        if request.path != reverse("migrations_notran") and not is_migrated():
            return redirect("migrations_notran")
        return get_response(request)

    return middleware


def ping(request):
    # AWX keeps its settings cache in Redis, so it cannot answer without it.
    with socket.socket(socket.AF_UNIX) as redis:
        redis.connect(settings.BROKER_URL.removeprefix("unix://"))
    instances = [{"node": each.hostname, "node_type": each.node_type} for each in Instance.objects.all()]
    return JsonResponse({"version": __version__, "active_node": settings.CLUSTER_HOST_ID, "instances": instances})


def me(request):
    user = request.user
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme == "Basic":
        username, _, password = base64.b64decode(token).decode().partition(":")
        user = auth.authenticate(username=username, password=password)
    if not user or not user.is_authenticated:
        return JsonResponse({"detail": "Not logged in."}, status=401)
    fields = {name: getattr(user, name) for name in ("id", "username", "email", "is_superuser")}
    return JsonResponse({"count": 1, "results": [fields]})


def login(request):
    if request.method != "POST":
        return HttpResponse(f'<input name="csrfmiddlewaretoken" value="{get_token(request)}">')
    user = auth.authenticate(username=request.POST.get("username"), password=request.POST.get("password"))
    if not user:
        return HttpResponse(status=401)
    auth.login(request, user)
    return redirect(request.POST.get("next", "/api/"))


urlpatterns = [
    path("", lambda request: HttpResponse("AWX stand-in")),
    path("migrations_notran/", lambda request: HttpResponse("Upgrading"), name="migrations_notran"),
    path("api/", lambda request: JsonResponse({"current_version": "/api/v2/"})),
    path("api/login/", login),
    path("api/v2/ping/", ping),
    path("api/v2/me/", me),
    *content_views.urlpatterns,
    *job_views.urlpatterns,
]
