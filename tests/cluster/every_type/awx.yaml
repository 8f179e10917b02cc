# Content of every type. The test puts the address of its own Git server in the project.
apiVersion: awx.ansible.com/v1beta1
kind: AWX
metadata: {name: awx}
spec:
  create_preload_data: false
