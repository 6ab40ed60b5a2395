apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
  annotations:
    fluxcd.io/automated: "true"
    fluxcd.io/tag.report: glob:main-*
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: report
              image: registry.example/shop/report:main-9f31c2e
