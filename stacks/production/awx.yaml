# The Secrets beside this file are an example: nobody has the key that they are encrypted for. To use this stack,
# delete them and dist/production, then run `awx-gitops secrets stacks/production --new --age YOUR_PUBLIC_KEY`.
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata:
  name: awx
  namespace: awx
spec:
  gitops:
    flux: true
    database:
      mode: statefulset
