apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: search
spec:
  values:
    replicaCount: 3
    image:
      tag: "0.9.2"
