# Written by awx-gitops. Edit the stack, not this file.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-web
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - web
  policyTypes:
  - Ingress
  - Egress
  ingress:
  - from:
    - namespaceSelector:
        matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: In
          values:
          - gateway
          - monitoring
    ports:
    - port: 8052
      protocol: TCP
  - from:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - task
    ports:
    - port: 8052
      protocol: TCP
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - database
    ports:
    - port: 5432
      protocol: TCP
  - to:
    - ipBlock:
        cidr: 0.0.0.0/0
    - ipBlock:
        cidr: ::/0
    - namespaceSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-task
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - task
  policyTypes:
  - Ingress
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - database
    ports:
    - port: 5432
      protocol: TCP
  - ports:
    - port: 443
      protocol: TCP
    - port: 6443
      protocol: TCP
    - port: 8443
      protocol: TCP
    - port: 16443
      protocol: TCP
  - to:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - web
    ports:
    - port: 8052
      protocol: TCP
  - to:
    - ipBlock:
        cidr: 0.0.0.0/0
    - ipBlock:
        cidr: ::/0
    - namespaceSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-maintenance
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - maintenance
  policyTypes:
  - Ingress
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - database
    ports:
    - port: 5432
      protocol: TCP
  - ports:
    - port: 443
      protocol: TCP
    - port: 6443
      protocol: TCP
    - port: 8443
      protocol: TCP
    - port: 16443
      protocol: TCP
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-transfer
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - transfer
  policyTypes:
  - Ingress
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - database
    ports:
    - port: 5432
      protocol: TCP
  - ports:
    - port: 443
      protocol: TCP
    - port: 6443
      protocol: TCP
    - port: 8443
      protocol: TCP
    - port: 16443
      protocol: TCP
  - to:
    - ipBlock:
        cidr: 0.0.0.0/0
    - ipBlock:
        cidr: ::/0
    - namespaceSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-job
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - job
  policyTypes:
  - Ingress
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - ipBlock:
        cidr: 0.0.0.0/0
    - ipBlock:
        cidr: ::/0
    - namespaceSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-backup
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - backup
  policyTypes:
  - Ingress
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - database
    ports:
    - port: 5432
      protocol: TCP
  - ports:
    - port: 443
      protocol: TCP
    - port: 6443
      protocol: TCP
    - port: 8443
      protocol: TCP
    - port: 16443
      protocol: TCP
  - to:
    - ipBlock:
        cidr: 0.0.0.0/0
    - ipBlock:
        cidr: ::/0
    - namespaceSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-verify
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - verify
      - list
  policyTypes:
  - Ingress
  - Egress
  egress:
  - ports:
    - port: 53
      protocol: UDP
    - port: 53
      protocol: TCP
  - to:
    - ipBlock:
        cidr: 0.0.0.0/0
    - ipBlock:
        cidr: ::/0
    - namespaceSelector: {}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/component: awx
    app.kubernetes.io/managed-by: awx-operator
    app.kubernetes.io/part-of: awx
    awx-gitops/instance: awx
  name: awx-database
  namespace: awx
spec:
  podSelector:
    matchLabels:
      awx-gitops/instance: awx
    matchExpressions:
    - key: awx-gitops/role
      operator: In
      values:
      - database
  policyTypes:
  - Ingress
  - Egress
  ingress:
  - from:
    - podSelector:
        matchLabels:
          awx-gitops/instance: awx
        matchExpressions:
        - key: awx-gitops/role
          operator: In
          values:
          - web
          - task
          - maintenance
          - transfer
          - backup
    ports:
    - port: 5432
      protocol: TCP
