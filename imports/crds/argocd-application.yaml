# Just the fields of Argo CD's Application that we write. `make imports` turns this into bindings.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.argoproj.io
spec:
  group: argoproj.io
  names: {kind: Application, plural: applications}
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                project: {type: string}
                source:
                  type: object
                  properties:
                    repoURL: {type: string}
                    path: {type: string}
                    targetRevision: {type: string}
                destination:
                  type: object
                  properties:
                    server: {type: string}
                    namespace: {type: string}
                syncPolicy:
                  type: object
                  properties:
                    automated:
                      type: object
                      properties:
                        prune: {type: boolean}
                        selfHeal: {type: boolean}
                    syncOptions: {type: array, items: {type: string}}
                    retry:
                      type: object
                      properties:
                        limit: {type: integer}
                        refresh: {type: boolean}
