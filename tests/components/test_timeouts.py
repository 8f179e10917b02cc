"""How long each proxy in front of AWX waits."""

import pytest

from support import from_spec

ROUTER_TIMEOUT = "haproxy.router.openshift.io/timeout"


def annotations(result, kind):
    return result.get(kind)["metadata"].get("annotations", {})


def gateway(**options):
    return {"gitops": {"http_route": {"gateway": "g", **options}}}


@pytest.mark.parametrize(("spec", "seconds"), [({}, "120s"), ({"uwsgi_timeout": 300}, "305s")])
def test_every_proxy_waits_as_long_as_nginx(spec, seconds):
    result = from_spec({"ingress_type": "Route", **gateway(), **spec})
    assert f"uwsgi_read_timeout {seconds};" in result.config("nginx_conf")
    assert annotations(result, "Route")[ROUTER_TIMEOUT] == seconds
    assert [rule["timeouts"]["request"] for rule in result.get("HTTPRoute")["spec"]["rules"]] == ["0s", seconds]


def test_a_timeout_that_no_gateway_takes_is_refused():
    assert from_spec({"uwsgi_timeout": 100000}).refused("uwsgi_timeout", "from 1 to 86400")


def test_a_passthrough_route_keeps_the_routers_hour():
    spec = {"ingress_type": "Route", "route_tls_termination_mechanism": "Passthrough", "route_tls_secret": "tls"}
    assert ROUTER_TIMEOUT not in annotations(from_spec(spec), "Route")


def test_an_ingress_on_openshift_gets_the_routers_timeout_unless_it_has_one():
    spec = {"ingress_type": "Ingress", "gitops": {"platform": "openshift"}}
    assert annotations(from_spec(spec), "Ingress")[ROUTER_TIMEOUT] == "120s"
    own = {"ingress_annotations": {ROUTER_TIMEOUT: "10m"}}
    assert annotations(from_spec(spec | own), "Ingress")[ROUTER_TIMEOUT] == "10m"
    assert ROUTER_TIMEOUT not in annotations(from_spec({"ingress_type": "Ingress"}), "Ingress")


def test_an_http_route_can_do_without_timeouts():
    (rule,) = from_spec(gateway(timeouts=False)).get("HTTPRoute")["spec"]["rules"]
    assert "timeouts" not in rule and rule["matches"] == [{"path": {"type": "PathPrefix", "value": "/"}}]


def test_no_websocket_path_has_a_time_limit():
    sockets, _ = from_spec({"api_urlpattern_prefix": "controller", **gateway()}).get("HTTPRoute")["spec"]["rules"]
    paths = [match["path"]["value"] for match in sockets["matches"]]
    assert paths == ["/websocket", "/api/websocket", "/api/controller/v2/websocket"]
