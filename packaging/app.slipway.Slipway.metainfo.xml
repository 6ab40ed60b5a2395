<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.slipway.Slipway</id>
  <name>Slipway</name>
  <summary>Release container images from a git repository</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Slipway contributors</developer_name>
  <description>
    <p>
      Slipway shows which image each container of each environment runs, in a Kubernetes repository of plain
      manifests, kustomize overlays, Helm charts, Flux or Argo CD resources. Pick a tag, review the diff and commit it.
    </p>
    <p>
      Before it commits, Slipway proves that the edit takes effect there and nowhere else. It also promotes between
      environments, rolls back, and shows whether a release has arrived in the cluster.
    </p>
  </description>
  <launchable type="desktop-id">slipway.desktop</launchable>
  <provides>
    <binary>slipway</binary>
    <binary>slipctl</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
