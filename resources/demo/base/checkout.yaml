apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  annotations:
    fluxcd.io/tag.checkout: semver:^1.8
spec:
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
        - name: checkout
          image: registry.example/shop/checkout:1.8.0
