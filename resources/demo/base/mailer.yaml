apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
spec:
  selector:
    matchLabels: {app: mailer}
  template:
    metadata:
      labels: {app: mailer}
    spec:
      initContainers:
        - name: templates
          image: registry.example/shop/mailer:152
          args: [copy-templates, /templates]
      containers:
        - name: mailer
          image: registry.example/shop/mailer:152
