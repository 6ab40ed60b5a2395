"""A small repository with its registry on loopback, for the tests of slipctl's contract."""
from harness import CloneTest
from registry import Registry

TAGS = {"web": {f"1.{minor}.0": f"2024-01-{minor + 1:02}T12:00:00Z" for minor in range(13)},
        "mail": {"7": "2024-02-01T08:30:00Z", "8": "2024-02-02T08:30:00Z"}}


def deployment(name: str, namespace: str, pod: str, annotations: str = "") -> str:
    return (f"apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {name}\n  namespace: {namespace}\n"
            f"  labels: {{team: shop}}\n  annotations: {{{annotations}}}\nspec:\n  template:\n    spec:\n{pod}")


def containers(key: str, name: str, image: str) -> str:
    return f"      {key}:\n        - name: {name}\n          image: r.test/{image}\n"


FILES = {
    "web.yaml": deployment("web", "dev", containers("initContainers", "migrate", "web:1.0.0") + containers("containers", "web", "web:1.0.0")),
    "mail.yaml": deployment("mail", "default", containers("containers", "mail", "mail:7"), 'fluxcd.io/automated: "true"'),
    "held.yaml": deployment("held", "dev", containers("containers", "web", "web:1.0.0"), 'fluxcd.io/locked: "true"'),
}
WEB = "dev:deployment/web"
MAIL = "default:deployment/mail"
HELD = "dev:deployment/held"


class ShopTest(CloneTest):
    registry: Registry

    @classmethod
    def setUpClass(cls) -> None:
        cls.registry = Registry(TAGS.get)
        cls.addClassCleanup(cls.registry.server_close)
        cls.addClassCleanup(cls.registry.shutdown)

    def setUp(self) -> None:
        super().setUp()
        self.env["SLIPWAY_REGISTRY_MIRROR"] = f"*={self.registry.url}"
        self.commit(FILES)

    def tags(self, flags: str = "") -> dict[str, str]:
        """The committed tags, by `workload/container`."""
        return {f"{entry['ID'].split('/')[1]}/{container['Name']}": container["Current"]["ID"].split(":", 1)[1]
                for entry in self.json(f"list-workloads {flags}") for container in entry["Containers"]}

    def moved(self) -> dict[str, str]:
        return {name: tag for name, tag in self.tags().items() if tag not in ("1.0.0", "7")}

    def policies(self, workload: str = WEB) -> dict[str, str]:
        return dict(self.json(f"list-workloads -w {workload}")[0]["Policies"])
