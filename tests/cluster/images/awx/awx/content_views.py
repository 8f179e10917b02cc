"""Two types of AWX's content, which is enough to follow the life of the Job that applies it."""

import json

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpResponse, JsonResponse
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt

from awx.main.models import Organization


@csrf_exempt
def write(request, kind, pk=None):
    model = {"organizations": Organization, "users": User}[kind]
    if request.method == "GET":
        return JsonResponse({"results": [{"id": 1}]})
    row = model.objects.get(pk=pk) if pk else model()
    if request.method == "DELETE":
        row.delete()
        return HttpResponse(status=204)
    for name, value in json.loads(request.body).items():
        if name == "password":
            row.set_password(value)
        else:
            setattr(row, name, value)
    try:
        row.full_clean()
    except ValidationError as error:
        return JsonResponse(error.message_dict, status=400)
    row.save()
    return JsonResponse({"id": row.pk}, status=200 if pk else 201)


urlpatterns = [re_path("^api/v2/(?P<kind>organizations|users)/(?:(?P<pk>[0-9]+)/)?$", write)]
