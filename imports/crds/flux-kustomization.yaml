# Just the fields of Flux's Kustomization that we write. `make imports` turns this into bindings.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kustomizations.kustomize.toolkit.fluxcd.io
spec:
  group: kustomize.toolkit.fluxcd.io
  names: {kind: Kustomization, plural: kustomizations}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                path: {type: string}
                interval: {type: string}
                retryInterval: {type: string}
                timeout: {type: string}
                prune: {type: boolean}
                wait: {type: boolean}
                sourceRef:
                  type: object
                  properties:
                    kind: {type: string}
                    name: {type: string}
                dependsOn:
                  type: array
                  items:
                    type: object
                    properties:
                      name: {type: string}
                decryption:
                  type: object
                  properties:
                    provider: {type: string}
                    secretRef:
                      type: object
                      properties:
                        name: {type: string}
                postBuild:
                  type: object
                  properties:
                    substitute: {type: object, additionalProperties: {type: string}}
                    substituteFrom:
                      type: array
                      items:
                        type: object
                        properties:
                          kind: {type: string}
                          name: {type: string}
