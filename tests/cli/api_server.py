"""A real kube-apiserver with etcd, inside a network namespace that has nothing but loopback."""
import json
import os
import socket
import ssl
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

from harness import require_programs, skip_file

URL = "https://127.0.0.1:6443"
# Slipway signs in as `slipway`, who may do anything, so that the audit log would show a write.
USERS = {"admin": "system:masters", "slipway": "system:masters", "limited": "nobody"}


def enter_own_network() -> None:
    """Starts this program again in new namespaces, unless that has happened. The servers end with the program."""
    os.environ["PATH"] += os.pathsep + "/usr/sbin"
    require_programs("kube-apiserver", "etcd", "kubectl", "unshare", "ip", "openssl")
    if "SLIPWAY_OWN_NETWORK" not in os.environ:
        unshare = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
        if subprocess.run([*unshare, "true"]).returncode != 0:
            skip_file("this system does not let a user make namespaces")
        os.execvpe("unshare", [*unshare, sys.executable, "-B", *sys.argv], os.environ | {"SLIPWAY_OWN_NETWORK": "1"})
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("the network namespace has more than loopback")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


class ApiServer:
    def __init__(self, folder: Path) -> None:
        self.folder, self.kubeconfig = folder, folder / "kubeconfig"
        self.write_files()
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=folder / "tls.crt")))
        etcd = ["etcd", "--data-dir=etcd", "--unsafe-no-fsync", "--listen-client-urls=http://127.0.0.1:2379",
                "--advertise-client-urls=http://127.0.0.1:2379", "--listen-peer-urls=http://127.0.0.1:2380"]
        server = ["kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--bind-address=127.0.0.1",
                  "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
                  "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key", "--token-auth-file=tokens",
                  "--authorization-mode=RBAC", "--disable-admission-plugins=ServiceAccount", "--service-account-issuer=test",
                  "--service-account-key-file=tls.key", "--service-account-signing-key-file=tls.key",
                  "--audit-policy-file=audit.json", "--audit-log-path=audit.log"]
        with open(folder / "log", "w") as log:
            self.processes = [subprocess.Popen(command, cwd=folder, env={"PATH": os.environ["PATH"]}, stdout=log, stderr=log)
                              for command in (etcd, server)]
        self.wait_for("/readyz")

    def write_files(self) -> None:
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "tls.key", "-out", "tls.crt",
                        "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"], cwd=self.folder, check=True, capture_output=True)
        (self.folder / "tokens").write_text("".join(f"{user}-token,{user},{user},{group}\n" for user, group in USERS.items()))
        (self.folder / "audit.json").write_text(json.dumps({
            "apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["ResponseStarted", "ResponseComplete"],
            "rules": [{"level": "Metadata", "users": ["slipway"]}]}))
        users: dict[str, Any] = {user: {"token": f"{user}-token"} for user in [*USERS, "expired"]}
        users["plugin"] = {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "false", "interactiveMode": "Never"}}
        contexts = {user: {"cluster": "test", "user": user} for user in users} | {"down": {"cluster": "down", "user": "slipway"}}
        self.kubeconfig.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "slipway",
            "clusters": [{"name": name, "cluster": {"server": url, "certificate-authority": str(self.folder / "tls.crt")}}
                         for name, url in (("test", URL), ("down", "https://127.0.0.1:1"))],
            "users": [{"name": name, "user": user} for name, user in users.items()],
            "contexts": [{"name": name, "context": context} for name, context in contexts.items()]}))

    def stop(self) -> None:
        for process in self.processes:
            process.kill()
            process.wait()

    def wait_for(self, path: str) -> None:
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline and all(process.poll() is None for process in self.processes):
            try:
                self.call("GET", path)
                return
            except (OSError, RuntimeError):
                time.sleep(0.2)
        raise RuntimeError((self.folder / "log").read_text()[-3000:])

    def call(self, method: str, path: str, body: object = None) -> Any:
        """As the administrator."""
        headers = {"Authorization": "Bearer admin-token", "Content-Type": f"application/{'merge-patch+' * (method == 'PATCH')}json"}
        request = urllib.request.Request(URL + path, None if body is None else json.dumps(body).encode(), headers, method=method)
        try:
            with self.opener.open(request, timeout=30) as reply:
                text = reply.read()
        except urllib.error.HTTPError as error:
            raise RuntimeError(error.read().decode()) from error
        return json.loads(text) if text.startswith(b"{") else text

    def define_kind(self, group: str, version: str, kind: str) -> None:
        plural = kind.lower() + "s"
        self.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
            "metadata": {"name": f"{plural}.{group}"},
            "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [{
                "name": version, "served": True, "storage": True, "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}}]}})
        self.wait_for(f"/apis/{group}/{version}/{plural}")

    def requests_of_slipway(self) -> list[dict[str, Any]]:
        log = self.folder / "audit.log"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
