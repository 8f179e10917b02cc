"""Fields about AWX itself."""

from typing import Annotated, Any

from pydantic import AfterValidator

from ...objects.scalars import plain
from .images import Image, PullPolicy, Version
from .model import Model
from .types import Flag, Key, Name, OneOf, Quantity, Schedule, ShortName, Text, Texts, matching, operator_only, option


class Setting(Model):
    keeps_empty = ("value",)

    setting: Text = option(..., "What is assigned to: a name, or a key of one such as `AWX_TASK_ENV['X']`.")
    value: Annotated[Any, AfterValidator(plain)] = option(
        ..., "A string is Python source. A number, boolean, list or map is that value."
    )


class SettingsFile(Model):
    name: Name = option(..., "The ConfigMap or Secret.")
    key: Annotated[Key, matching(r".+\.py", "a file name that ends in .py")] = option(..., "The file in it.")


class SettingsFiles(Model):
    configmaps: list[SettingsFile] = option([], "Files from ConfigMaps.")
    secrets: list[SettingsFile] = option([], "Files from Secrets.")


class Application(Model):
    """AWX and its Secrets"""

    deployment_type: ShortName = option("awx", "Part of selectors and some names. Never change it once live.")
    additional_labels: Texts = option([], "Keys of the resource's own labels to copy to every object and pod.")
    admin_user: Text = option("admin", "The first superuser. Created only if missing.")
    admin_email: Text = option("test@example.com", "That user's address.")
    admin_password_secret: Name | None = option(None, "Secret with the key `password`.")
    secret_key_secret: Name | None = option(None, "Secret with `secret_key`, which encrypts stored credentials.")
    broadcast_websocket_secret: Name | None = option(None, "Secret with `secret`, shared by web and task pods.")
    create_preload_data: Flag = option(True, "Load the demo organization if there is no organization.")
    extra_settings: list[Setting] = option([], "Assignments at the end of AWX's settings file.")
    extra_settings_files: SettingsFiles | None = option(None, "Python files for `/etc/tower/conf.d`.")
    csrf_cookie_secure: Flag = option(False, "Send the CSRF cookie over HTTPS only.")
    session_cookie_secure: Flag = option(False, "Send the session cookie over HTTPS only.")
    receptor_log_level: Annotated[str, OneOf("debug", "info", "warning", "error")] = option(
        "info", "How much receptor logs."
    )
    bundle_cacert_secret: Name | None = option(None, "Secret with `bundle-ca.crt`: more authorities to trust.")
    ldap_cacert_secret: Name | None = option(None, "Secret with `ldap-ca.crt`: the LDAP server's authority.")
    ldap_password_secret: Name | None = option(None, "Secret with `ldap-password`: the bind password.")
    http_proxy: Text | None = option(None, "Proxy variable for the pods, set in both cases.")
    https_proxy: Text | None = option(None, "The same for HTTPS.")
    no_proxy: Text | None = option(None, "Hosts to reach directly. Include the API server's Service address.")
    idle_deployment: Flag = option(False, "Run no pods, and keep the data.")
    development_mode: Flag = option(False, "Run AWX from the node's `/awx_devel`.")


class Metrics(Model):
    """metrics-utility"""

    metrics_utility_enabled: Flag = option(False, "Add the gather and report CronJobs.")
    metrics_utility_console_enabled: Flag = option(False, "Add a CronJob that ships to Red Hat's console.")
    metrics_utility_image: Image | None = option(None, "Their image. By default AWX's.")
    metrics_utility_image_version: Version | None = option(None, "Its tag or digest.")
    metrics_utility_image_pull_policy: PullPolicy | None = option(None, "By default `image_pull_policy`.")
    metrics_utility_configmap: Name | None = option(
        None, "Your ConfigMap of their variables. By default `awx-metrics-utility-configmap`."
    )
    metrics_utility_secret: Name | None = option(None, "Your Secret of further variables.")
    metrics_utility_cronjob_gather_schedule: Schedule = option("@hourly", "When to gather.")
    metrics_utility_cronjob_report_schedule: Schedule = option("@monthly", "When to report.")
    metrics_utility_ship_target: Text = option("directory", "Where results go. `directory` adds a claim.")
    metrics_utility_pvc_claim: Name | None = option(None, "That claim. By default `awx-metrics-utility`.")
    metrics_utility_pvc_claim_size: Quantity = option("5Gi", "Its size.")
    metrics_utility_pvc_claim_storage_class: Name | None = option(None, "Its storage class.")


class OperatorOnly(Model):
    """Accepted with a warning"""

    kind: Text | None = operator_only("it named the resource for the operator's own updates")
    api_version: Text | None = operator_only("it named the resource's API for the operator's own updates")
    no_log: Flag | None = operator_only("secret values are never logged")
    set_self_labels: Flag | None = operator_only("no AWX resource exists in the cluster to label")
    auto_upgrade: Flag | None = operator_only("versions change only when the committed output does")
    garbage_collect_secrets: Flag | None = operator_only("Secrets always outlive the stack")
    postgres_label_selector: Text | None = operator_only("nothing looks for the database's pod")
    postgres_keep_pvc_after_upgrade: Flag | None = operator_only("an old claim is always kept")
    projects_use_existing_claim: Text | None = operator_only("projects_existing_claim alone decides")
