apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      initContainers:
        - name: migrate
          image: registry.example/shop/web:2.3.0
          args: [migrate, --wait]
      containers:
        - name: web
          image: registry.example/shop/web:2.3.0
          ports:
            - containerPort: 8080
        - name: proxy
          image: nginx:1.25-alpine  # ends TLS
