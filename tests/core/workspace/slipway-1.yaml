# Version 1 as users have stored it. Every later Slipway has to read this file whole, so it never changes.
version: 1
environments:
  - dev
  - {name: staging, frozen: audit until Friday}
  - {name: production, path: clusters/eu, pullRequestOnly: true}
ignore: [vendor, "**/*.tmpl.yaml"]
kinds:
  - {kind: Pool, group: example.com, images: [spec.image, "spec.workers[].image"]}
commitTemplate: "deploy: {summary}"
forge: gitea
