version: 1
environments:
  - {name: dev, path: environments/dev}
  - {name: staging, path: environments/staging}
  - {name: production, path: environments/production}
