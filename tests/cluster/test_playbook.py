"""Needs receptor and the internet, so conftest.py leaves it out in the lab."""

from harness import wait_for


def test_a_playbook_runs_in_a_restricted_job_pod(stack):
    awx = stack.install()

    def api(path: str, method: str = "GET"):
        response = awx.request(f"/api/v2/{path}", method, headers=awx.basic_auth())
        assert response.status in (200, 201), response.text
        return response

    def has_capacity() -> bool:
        return any(node["capacity"] for node in api("ping/").json()["instances"])

    wait_for(has_capacity, "the task node's first heartbeat", 300, interval=5)
    (template,) = api("job_templates/?name=Demo+Job+Template").json()["results"]
    launched = api(f"job_templates/{template['id']}/launch/", "POST").json()
    job = f"jobs/{launched['id']}/"
    wait_for(lambda: api(job).json()["event_processing_finished"], "the job to end", 600, interval=5)
    output, result = api(f"{job}stdout/?format=txt").text, api(job).json()
    assert result["status"] == "successful", (result["job_explanation"], result["result_traceback"], output)
    assert "Hello World!" in output
