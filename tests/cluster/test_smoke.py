def test_smoke(stack):
    awx = stack.install()
    assert awx.can_log_in()
