# shellcheck shell=bash disable=SC2034
. "$(dirname "${BASH_SOURCE[0]}")/../env.sh"
LAB=${AWX_GITOPS_LAB:-dev}
[[ $LAB =~ ^[a-z0-9-]+$ ]] || die "AWX_GITOPS_LAB may hold only a-z, 0-9 and '-'."
LABS=/var/tmp/awx-gitops-lab # Short, because it holds Unix sockets.
STATE=$LABS/$LAB
NETNS=awx-gitops-$LAB # Also the name of the cgroup.
NODE_IP=10.77.0.1 POD_CIDR=10.244.0.0/23 SERVICE_CIDR=10.96.0.0/16
