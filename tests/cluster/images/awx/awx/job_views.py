"""Just enough of AWX's API to make a project and a template, launch them, and read the result."""

import json

from django.http import HttpResponse, JsonResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt

from awx.main.models import Credential, CredentialType, Instance, InstanceGroup, UnifiedJob, UnifiedJobTemplate


def listing(rows):
    return JsonResponse({"results": list(rows)})


def start(template, **fields):
    if not Instance.objects.filter(node_type="control", node_state="ready", enabled=True).exists():
        raise ValueError("Like AWX, this needs an enabled task node to tell, even if that takes no jobs.")
    return UnifiedJob.objects.create(template_id=template, **fields).pk


@csrf_exempt
def credentials(request):
    fields = json.loads(request.body)
    made = Credential(name=fields["name"], credential_type_id=fields["credential_type"], inputs=fields["inputs"])
    made.save()
    return JsonResponse({"id": made.pk}, status=201)


@csrf_exempt
def create(request, kind):
    made = UnifiedJobTemplate.objects.create(fields=json.loads(request.body))
    if kind == "projects":
        start(made.pk)
    return JsonResponse({"id": made.pk}, status=201)


@csrf_exempt
def launch(request, pk):
    return JsonResponse({"id": start(pk, extra_vars=json.loads(request.body)["extra_vars"])}, status=201)


@csrf_exempt
def template_groups(request, pk):
    members = UnifiedJobTemplate.objects.get(pk=pk).unifiedjobtemplateinstancegroupmembership_set
    members.create(instancegroup_id=json.loads(request.body)["id"])
    return HttpResponse(status=204)


def job(request, pk):
    fields = UnifiedJob.objects.values().get(pk=pk)
    return JsonResponse(fields | {"event_processing_finished": bool(fields["finished"]), "result_traceback": ""})


urlpatterns = [
    path("api/v2/credential_types/", lambda request: listing(CredentialType.objects.values()[:1])),
    path("api/v2/credentials/", credentials),
    path("api/v2/instance_groups/", lambda request: listing(InstanceGroup.objects.values())),
    re_path("^api/v2/(projects|inventories|job_templates)/$", create),
    path(
        "api/v2/projects/<int:pk>/project_updates/",
        lambda request, pk: listing(UnifiedJob.objects.filter(template=pk).values("id")),
    ),
    path("api/v2/job_templates/<int:pk>/launch/", launch),
    path("api/v2/job_templates/<int:pk>/instance_groups/", template_groups),
    re_path("^api/v2/(?:jobs|project_updates)/([0-9]+)/$", job),
    re_path(
        "^api/v2/(?:jobs|project_updates)/([0-9]+)/stdout/$",
        lambda request, pk: HttpResponse(UnifiedJob.objects.get(pk=pk).stdout),
    ),
]
