"""status, patch and --watch against a real kube-apiserver. It has no controllers or kubelet, so the tests play them."""
import json
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from api_server import ApiServer, enter_own_network
from harness import SLIPCTL, CloneTest, cells

Object = dict[str, Any]
OLD, NEW = "r.test/web:1", "r.test/web:2"
DIGEST = "sha256:" + "ab" * 32
LEGACY = "pod.beta.kubernetes.io/init-containers"
VERSIONS = {"Deployment": "apps/v1", "StatefulSet": "apps/v1", "DaemonSet": "apps/v1", "CronJob": "batch/v1", "Job": "batch/v1",
            "Rollout": "argoproj.io/v1alpha1", "CloneSet": "apps.kruise.io/v1alpha1", "HelmRelease": "helm.toolkit.fluxcd.io/v2", "Pod": "v1"}
DONE = {"replicas": 5, "updatedReplicas": 5, "readyReplicas": 5, "availableReplicas": 5}
DAEMONS = {"desiredNumberScheduled": 5, "currentNumberScheduled": 5, "updatedNumberScheduled": 5, "numberReady": 5, "numberAvailable": 5}
DEADLINE = {"conditions": [{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}]}
PARTITION = {"updateStrategy": {"rollingUpdate": {"partition": 3}}}
BY_REVISION = {"updateStrategy": {"type": "RollingUpdate"}}
# name: the kind, more of its spec, its status, and the state and detail that follow.
ROLLOUTS: dict[str, tuple[str, Object, Object, str, str]] = {
    "done": ("Deployment", {}, DONE, "in step", ""),
    "unseen": ("Deployment", {}, DONE | {"observedGeneration": 0}, "rolling out", "not seen"),
    "halfway": ("Deployment", {}, DONE | {"updatedReplicas": 2}, "rolling out", "2 of 5"),
    "draining": ("Deployment", {}, DONE | {"replicas": 6}, "rolling out", "1 old pod"),
    "starting": ("Deployment", {}, DONE | {"availableReplicas": 4}, "rolling out", "4 of 5 available"),
    "late": ("Deployment", {}, DONE | {"updatedReplicas": 2} | DEADLINE, "stuck", "ProgressDeadlineExceeded"),
    "empty": ("Deployment", {"replicas": 0}, {}, "in step", ""),
    "set-done": ("StatefulSet", {}, DONE, "in step", ""),
    "set-halfway": ("StatefulSet", {}, DONE | {"updatedReplicas": 2}, "rolling out", "2 of 5"),
    "set-unready": ("StatefulSet", {}, DONE | {"readyReplicas": 4, "availableReplicas": 4}, "rolling out", "4 of 5 ready"),
    "set-partition": ("StatefulSet", PARTITION, DONE | {"updatedReplicas": 2}, "in step", "partition"),
    "set-partition-open": ("StatefulSet", PARTITION, DONE | {"updatedReplicas": 1}, "rolling out", "1 of 2"),
    "set-revision": ("StatefulSet", BY_REVISION, DONE | {"currentRevision": "a", "updateRevision": "b"}, "rolling out", ""),
    "set-on-delete": ("StatefulSet", {"updateStrategy": {"type": "OnDelete"}}, DONE | {"updatedReplicas": 0}, "stuck", "OnDelete"),
    "daemons-done": ("DaemonSet", {}, DAEMONS, "in step", ""),
    "daemons-halfway": ("DaemonSet", {}, DAEMONS | {"updatedNumberScheduled": 2}, "rolling out", "2 of 5"),
    "daemons-starting": ("DaemonSet", {}, DAEMONS | {"numberAvailable": 4}, "rolling out", "4 of 5"),
}


def pod_spec(image: str, init: str | None = None) -> Object:
    return {"initContainers": [{"name": "wait", "image": "r.test/wait:1"}, {"name": "migrate", "image": init or image}],
            "containers": [{"name": "proxy", "image": "r.test/proxy:1"}, {"name": "web", "image": image, "args": ["serve"]}]}


class ClusterTest(CloneTest):
    server: ApiServer

    def setUp(self) -> None:
        super().setUp()
        self.env["KUBECONFIG"] = str(self.server.kubeconfig)
        self.namespace = self._testMethodName.replace("_", "-")[:60].strip("-")
        self.server.call("POST", "/api/v1/namespaces", {"metadata": {"name": self.namespace}})
        self.seen = len(self.server.requests_of_slipway())

    def tearDown(self) -> None:
        self.assertLessEqual({request["verb"] for request in self.requests()}, {"get", "list"})

    def requests(self) -> list[Object]:
        return self.server.requests_of_slipway()[self.seen:]

    def workload(self, name: str, kind: str = "Deployment", image: str = OLD, **more: Any) -> Object:
        template: Object = {"metadata": {"labels": {"app": name}}, "spec": pod_spec(image)}
        spec: Object = {"selector": {"matchLabels": {"app": name}}, "template": template} | ({} if kind == "DaemonSet" else {"replicas": 5})
        if kind in ("Job", "CronJob"):
            template["spec"]["restartPolicy"] = "Never"
            spec = {"template": template} if kind == "Job" else {"schedule": "0 * * * *", "jobTemplate": {"spec": {"template": template}}}
        if kind == "HelmRelease":
            spec = {"values": {"replicas": 2, "image": dict(zip(("repository", "tag"), image.split(":")))}}
        return {"apiVersion": VERSIONS[kind], "kind": kind, "metadata": {"name": name, "namespace": self.namespace}, "spec": spec | more}

    def path(self, item: Object) -> str:
        root = "/api" if item["apiVersion"] == "v1" else "/apis"
        return f"{root}/{item['apiVersion']}/namespaces/{item['metadata']['namespace']}/{item['kind'].lower()}s/{item['metadata']['name']}"

    def create(self, item: Object, status: Object | None = None) -> None:
        self.server.call("POST", self.path(item).rsplit("/", 1)[0], item)
        if status is not None:
            self.report(item, status)

    def report(self, item: Object, status: Object) -> None:
        generation = self.server.call("GET", self.path(item))["metadata"].get("generation")
        self.server.call("PATCH", self.path(item) + "/status", {"status": {"observedGeneration": generation} | status})

    def pod(self, name: str, app: str, spec: Object, owner: str = "", waiting: str = "") -> None:
        metadata: Object = {"name": name, "namespace": self.namespace, "labels": {"app": app, "app.kubernetes.io/instance": app}}
        if owner:
            metadata["ownerReferences"] = [dict(zip(("kind", "name"), owner.split("/")), apiVersion="apps/v1", uid="1")]
        status: Object = {"phase": "Pending" if waiting else "Running"}
        for key, field in (("initContainers", "initContainerStatuses"), ("containers", "containerStatuses")):
            status[field] = [{"name": c["name"], "image": c["image"], "imageID": "" if waiting else f"docker-pullable://x@{DIGEST}",
                              "state": {"waiting": {"reason": waiting}} if waiting and c["name"] == "migrate" else {}} for c in spec[key]]
        self.create({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}, status)

    def store(self, *items: Object) -> None:
        self.commit({f"{item['metadata']['name']}.yaml": json.dumps(item, indent=1) for item in items})

    def states(self, status: int, context: str = "slipway") -> dict[str, Object]:
        return {entry["ID"].split("/")[1]: entry for entry in self.json(f"status --context {context}", status)}

    def kubectl(self, line: str, status: int | None = 0) -> subprocess.CompletedProcess[str]:
        return self.run_program("kubectl", "--context=admin", f"--namespace={self.namespace}", *shlex.split(line), status=status)


class Status(ClusterTest):
    def test_verdicts_equal_those_of_kubectl_rollout_status(self) -> None:
        items = {name: self.workload(name, kind, **spec) for name, (kind, spec, *_) in ROLLOUTS.items()}
        self.store(*items.values())
        for name, item in items.items():
            self.create(item, ROLLOUTS[name][2])
        ours = self.states(1)
        self.assertEqual(sorted(request["objectRef"]["resource"] for request in self.requests() if request["verb"] == "list"),
                         ["daemonsets", "deployments", "pods", "statefulsets"])
        for name, (kind, _, _, state, detail) in ROLLOUTS.items():
            with self.subTest(name):
                done = self.kubectl(f"rollout status {kind}/{name} --watch=false", status=None)
                theirs = "stuck" if done.returncode else "rolling out" if done.stdout.lower().startswith("waiting") else "in step"
                self.assertEqual((ours[name]["State"], theirs), (state, state), done.stdout + done.stderr)
                self.assertIn(detail, ours[name]["Detail"])

    def test_in_step_with_digests(self) -> None:
        self.store(self.workload("web"))
        self.create(self.workload("web"), DONE)
        self.pod("web-1", "web", pod_spec(OLD), "ReplicaSet/web-5d4f")
        self.pod("web-2", "web", pod_spec(OLD))
        self.pod("a-job-with-the-same-labels", "web", pod_spec(NEW), "Job/web-once", "ErrImagePull")
        entry = self.states(0)["web"]
        self.assertEqual(entry.pop("Containers")[1], {
            "Name": "migrate", "Init": True, "State": "in step", "Detail": "", "Git": OLD, "Live": OLD, "Notes": [],
            "Running": [{"Image": OLD, "Digest": DIGEST, "Pods": 2}]})
        self.assertEqual(entry, {
            "ID": f"{self.namespace}:deployment/web", "Environment": ".", "Context": "slipway", "State": "in step", "Detail": "",
            "Rollout": {"Desired": 5, "Updated": 5, "Ready": 5, "Available": 5, "Outdated": 0, "Messages": []}})
        table = cells(self.slipctl("status --context slipway").stdout)
        self.assertEqual([table[0], table[2]], [["WORKLOAD", "CONTAINER", "GIT", "LIVE", "RUNNING", "STATE"],
                                                ["", "migrate (init)", "1", "1", f"1@{DIGEST[:19]} x2", "in step"]])

    def test_differences(self) -> None:
        names = ("behind", "edited", "foreign", "missing", "pulling", "legacy", "ignored-legacy")
        items = {name: self.workload(name) for name in names} | {"undefined": self.workload("undefined", "CloneSet")}
        self.store(*items.values())
        # Today's API server drops legacy annotations from built-in kinds.
        for name in ("legacy", "ignored-legacy"):
            items[name] = self.workload(name, "Rollout")
            self.store(items[name])
            items[name]["spec"]["template"]["metadata"]["annotations"] = {LEGACY: json.dumps([{"name": "migrate", "image": "r.test/web:0"}])}
        for name in ("behind", "edited", "legacy", "ignored-legacy"):
            self.create(items[name], DONE)
        self.create(self.workload("foreign", image="r.test/web:9"), DONE)
        self.create(items["pulling"], DONE | {"updatedReplicas": 1})
        self.pod("pulling-1", "pulling", pod_spec(OLD), waiting="ImagePullBackOff")
        self.pod("legacy-1", "legacy", pod_spec(OLD, "r.test/web:0"))
        self.pod("ignored-legacy-1", "ignored-legacy", pod_spec(OLD))
        self.slipctl(f"release --offline -n {self.namespace} --workload deployment/behind --container migrate -i {NEW}")
        self.kubectl(f"set image deployment/edited migrate={NEW}")
        ours = self.states(1)
        self.assertEqual({name: entry["State"] for name, entry in ours.items()}, {
            "behind": "not yet synced", "edited": "changed by hand", "foreign": "changed by hand", "missing": "absent",
            "undefined": "absent", "pulling": "stuck", "legacy": "stuck", "ignored-legacy": "in step"})
        self.assertEqual([c["State"] for c in ours["behind"]["Containers"]], ["in step", "not yet synced", "in step", "in step"])
        self.assertEqual(ours["edited"]["Detail"], "by kubectl-set")
        self.assertIn("init container migrate is in ImagePullBackOff", ours["pulling"]["Detail"])
        self.assertIn("annotation overrides the spec", ours["legacy"]["Detail"])
        self.assertIn("r.test/web:0", ours["ignored-legacy"]["Containers"][1]["Notes"][0])

    def test_helm_releases_and_other_kinds(self) -> None:
        failed = {"conditions": [{"type": "Ready", "status": "False", "reason": "UpgradeFailed", "message": "timed out"}]}
        ready = {"conditions": [{"type": "Ready", "status": "True"}]}
        live = [(self.workload("ready", "HelmRelease"), ready), (self.workload("failed", "HelmRelease"), failed),
                (self.workload("behind", "HelmRelease"), ready), (self.workload("nightly", "CronJob"), None),
                (self.workload("canary", "Rollout"), DONE | {"updatedReplicas": 1}), (self.workload("silent", "Rollout"), None)]
        self.store(*(item for item, _ in live))
        for item, status in live:
            self.create(item, status)
        self.pod("ready-1", "ready", pod_spec(OLD), "ReplicaSet/ready-chart-1")
        self.pod("silent-1", "silent", pod_spec(OLD), "ReplicaSet/silent-1", "PodInitializing")
        self.pod("nightly-1", "nightly", pod_spec("r.test/web:0"), "Job/nightly-2901")
        self.slipctl(f"release --offline -n {self.namespace} --workload helmrelease/behind -i {NEW}")
        ours = self.states(1)
        self.assertEqual({name: entry["State"] for name, entry in ours.items()},
                         {"ready": "in step", "failed": "stuck", "behind": "not yet synced", "nightly": "in step",
                          "canary": "rolling out", "silent": "rolling out"})
        self.assertEqual(ours["failed"]["Detail"], "UpgradeFailed: timed out")
        self.assertEqual((ours["behind"]["Containers"][0]["Live"], ours["ready"]["Containers"][0]["Running"][0]["Pods"]), (OLD, 1))

    def test_no_access_is_never_in_step(self) -> None:
        self.store(self.workload("web"))
        self.create(self.workload("web"), DONE)
        for context, state in (("down", "unreachable"), ("limited", "forbidden"), ("expired", "login expired"),
                               ("plugin", "login expired"), ("unheard-of", "unreachable")):
            self.assertEqual(self.states(1, context)["web"]["State"], state, context)

    def test_an_account_with_rights_in_one_namespace(self) -> None:
        elsewhere = self.workload("elsewhere")
        elsewhere["metadata"]["namespace"] = "default"
        self.store(self.workload("web"), elsewhere)
        self.create(self.workload("web"), DONE)
        self.kubectl("create rolebinding limited --clusterrole=cluster-admin --user=limited")
        self.assertEqual([entry["State"] for entry in self.states(1, "limited").values()], ["forbidden", "in step"])
        self.assertEqual([entry["State"] for entry in self.states(1).values()], ["absent", "in step"])

    def test_only_a_chosen_context_is_contacted(self) -> None:
        item = self.workload("web")
        self.create(item, DONE)
        del item["metadata"]["namespace"]
        self.store(item)
        self.refuses("status", 1, "slipctl context")
        self.assertEqual(cells(self.slipctl("list-workloads --context slipway").stdout)[1][3], "")
        self.assertEqual(self.requests(), [])
        self.refuses("context unheard-of", 1, "admin, down")
        self.slipctl(f"context slipway -n {self.namespace}")
        self.assertEqual(self.git("status --porcelain"), "")
        self.assertEqual(cells(self.slipctl("list-workloads").stdout)[1][3], "in-step")
        self.assertEqual(self.json("list-workloads")[0]["Status"], "ready")
        self.slipctl("status")
        self.assertEqual(self.json("context --unset"), [{"Environment": ".", "Context": "", "Namespace": ""}])
        self.refuses("status", 1, "slipctl context")


class Patch(ClusterTest):
    def patched(self, item: Object, flags: str = "") -> tuple[Object, Object, str]:
        """Runs the printed patch and its check in a shell. Gives the spec before and after, and what the check said."""
        script = self.slipctl(f"patch --context admin -n {self.namespace} -w {item['kind']}/{item['metadata']['name']} -i {NEW} {flags}").stdout
        before = self.server.call("GET", self.path(item))["spec"]
        said = self.run_program("sh", "-ec", "\n".join(script.splitlines()[:2])).stdout
        return before, self.server.call("GET", self.path(item))["spec"], said

    def test_the_init_container_moves_and_nothing_else(self) -> None:
        items = [self.workload(kind.lower(), kind) for kind in ("Deployment", "StatefulSet", "CronJob", "Rollout")]
        self.store(*items)
        for item in items:
            with self.subTest(item["kind"]):
                self.create(item)
                before, after, said = self.patched(item, "--container migrate")
                (before["jobTemplate"]["spec"] if "jobTemplate" in before else before)["template"]["spec"]["initContainers"][1]["image"] = NEW
                self.assertEqual((after, said.splitlines()[1:]), (before, [NEW]))
        self.assertEqual(self.requests(), [])

    def test_legacy_annotations_move_too(self) -> None:
        item = self.workload("web", "Rollout")  # Today's API server drops these annotations from built-in kinds.
        declared: list[Object] = [{"name": "migrate", "image": OLD, "args": ["it's $(touch x) `y` \"z\""]}, {"name": "wait", "image": "r.test/wait:1"}]
        item["spec"]["template"]["metadata"]["annotations"] = {LEGACY: json.dumps(declared), "other": "stays"}
        self.store(item)
        self.create(item)
        before, after, said = self.patched(item)
        self.assertEqual(json.loads(after["template"]["metadata"]["annotations"].pop(LEGACY)), [declared[0] | {"image": NEW}, declared[1]])
        del before["template"]["metadata"]["annotations"][LEGACY]
        self.assertEqual((json.dumps(after), said.count(NEW)), (json.dumps(before).replace(OLD, NEW), 3))

        item |= {"apiVersion": "apps/v1", "kind": "Deployment"}
        self.store(item)
        self.create(item)
        before, after, _ = self.patched(item)
        self.assertEqual(json.dumps(after), json.dumps(before).replace(OLD, NEW))

    def test_a_helm_release(self) -> None:
        item = self.workload("web", "HelmRelease")
        self.store(item)
        self.create(item)
        self.assertEqual(self.patched(item)[1], self.workload("web", "HelmRelease", NEW)["spec"])

    def test_a_reordered_custom_kind_is_left_alone(self) -> None:
        item = self.workload("web", "Rollout")
        self.store(item)
        item["spec"]["template"]["spec"]["initContainers"].reverse()
        self.create(item)
        script = self.slipctl(f"patch --context admin -n {self.namespace} -w rollout/web -i {NEW}").stdout
        self.run_program("sh", "-ec", script, status=1)
        self.assertEqual(self.server.call("GET", self.path(item))["spec"], item["spec"])

    def test_refusals(self) -> None:
        self.store(self.workload("once", "Job"))
        self.refuses(f"patch -n {self.namespace} -w job/once -i {NEW}", 1, "cannot be changed")
        self.refuses(f"patch -n {self.namespace} -w job/once -i r.test/other:1", 1, "r.test/other")
        self.refuses(f"patch -i {NEW}", 2, "--workload")


class Watch(ClusterTest):
    def watched(self, *steps: tuple[str, Object]) -> tuple[int, str]:
        """Releases with --watch. Each step waits for a word of the progress, and then reports a status."""
        self.store(self.workload("web"))
        self.create(self.workload("web"), DONE)
        command = [SLIPCTL, "release", "--offline", "--all", "-i", NEW, "--watch", "--watch-timeout=1m", "--context=slipway"]
        with subprocess.Popen(command, cwd=self.clone, env=self.env, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as release:
            assert release.stderr
            for word, status in steps:
                self.assertTrue(any(word in line for line in release.stderr), word)
                self.server.call("PATCH", self.path(self.workload("web")), self.workload("web", image=NEW))
                self.report(self.workload("web"), status)
            rest = release.stderr.read()
        return release.returncode, rest

    def test_until_it_arrives(self) -> None:
        status, rest = self.watched(("not yet synced", DONE | {"updatedReplicas": 2}), ("rolling out (2 of 5)", DONE))
        self.assertEqual((status, rest.split(": ")[-1]), (0, "in step\n"))

    def test_until_it_sticks(self) -> None:
        status, rest = self.watched(("not yet synced", DEADLINE))
        self.assertEqual(status, 1)
        self.assertRegex(rest, "ProgressDeadlineExceeded.*roll")

    def test_until_the_time_limit(self) -> None:
        self.store(self.workload("web"))
        self.create(self.workload("web"), DONE)
        done = self.slipctl(f"release --offline --all -i {NEW} -w --watch-timeout 1ms --context slipway", 1)
        self.assertRegex(done.stderr, "time limit.*not yet synced")
        self.assertEqual(self.git("rev-list --count HEAD"), "2")


if __name__ == "__main__":
    enter_own_network()
    with tempfile.TemporaryDirectory() as scratch:
        ClusterTest.server = ApiServer(Path(scratch))
        try:
            ClusterTest.server.define_kind("argoproj.io", "v1alpha1", "Rollout")
            ClusterTest.server.define_kind("helm.toolkit.fluxcd.io", "v2", "HelmRelease")
            unittest.main()
        finally:
            ClusterTest.server.stop()
