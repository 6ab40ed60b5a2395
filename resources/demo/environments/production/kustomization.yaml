apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop-production
resources:
  - ../../base
patches:
  - path: search.yaml
images:
  - name: registry.example/shop/web
    newTag: 2.3.0
  - name: registry.example/shop/checkout
    newTag: 1.8.0
