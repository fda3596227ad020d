#!/usr/bin/env python3
"""platform-apis.py CLONES: rewrites the tables of internal/platform from the release branches of git clones.

CLONES holds kubernetes/api and each openshift/NAME of COMPONENTS, as OWNER/NAME.
"""
import functools
import re
import subprocess
import sys
from pathlib import Path

KUBERNETES = {f"1.{minor}": f"release-1.{minor}" for minor in range(21, 37)} | {"1.37": "master"}
OPENSHIFT = [f"4.{minor}" for minor in range(8, 24)]

# Where OpenShift's CRDs are: repository, paths, and the first release that installs them by default.
COMPONENTS = [
    ("api", ["*/v1*/*.yaml", ":!vendor", ":!tests", ":!tools", ":!example", ":!network", ":!route", ":!cloudnetwork",
             ":!*alpha*", ":!*/tests/*", ":!*testsuite*", ":!*featuregated*", ":!*manual-override*"], "4.8"),
    ("api", ["console/v1alpha1/*.yaml", "operator/v1alpha1/*imagecontentsourcepolic*.yaml", "operatorcontrolplane/*.yaml",
             ":!*/tests/*", ":!*testsuite*", ":!*featuregated*", ":!*manual-override*"], "4.8"),
    ("cluster-monitoring-operator", ["manifests"], "4.8"),
    ("cluster-network-operator", ["manifests", "bindata/network/additional-networks/crd"], "4.8"),
    ("cluster-csi-snapshot-controller-operator", ["assets/volumesnapshot*"], "4.8"),
    ("cluster-ingress-operator", ["pkg/manifests/assets/gateway-api"], "4.19"),
    ("machine-api-operator", ["install", ":!*tombstones*"], "4.8"),
    ("machine-config-operator", ["install", "manifests/controllerconfig.crd.yaml"], "4.8"),
]
# The groups of OpenShift's own API servers.
AGGREGATED = "apps authorization build image oauth project quota route security template user".split()

# Kinds that have no client in k8s.io/api: apiVersion, kind, scope, first release, and the release that removed it.
OTHER_KINDS = [
    ("v1", "Binding", "Namespaced", "1.21", ""),
    ("v1", "Eviction", "Namespaced", "1.21", ""),
    ("apiextensions.k8s.io/v1", "CustomResourceDefinition", "Cluster", "1.21", ""),
    ("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition", "Cluster", "1.21", "1.22"),
    ("apiregistration.k8s.io/v1", "APIService", "Cluster", "1.21", ""),
    ("apiregistration.k8s.io/v1beta1", "APIService", "Cluster", "1.21", "1.22"),
]


def git(repository, *args):
    done = subprocess.run(["git", "-C", Path(sys.argv[1]) / repository, *args], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return done.stdout


def files(repository, branch, text, paths):
    for name in git(repository, "grep", "-l", "-F", text, branch, "--", *paths).split():
        yield name.split(":")[1], git(repository, "show", name)


def number(version):
    return tuple(map(int, version.split(".")))


def plural_of(kind):
    name = kind.lower()
    return name if name == "endpoints" else name + "es" if name.endswith("s") else re.sub("y$", "ie", name) + "s"


@functools.cache
def group_of(repository, branch, folder):
    text = git(repository, "grep", "-h", "-E", r'GroupName += "', branch, "--", folder + "/register.go")
    return re.search(r'\bGroupName += "(.*)"', text)[1]


def clients(repository, branch, paths):
    """Yields the Go types that have a client, with their folder."""
    for path, text in files(repository, branch, "+genclient", paths):
        folder = str(Path(path).parent)
        api_version = (group_of(repository, branch, folder) + "/" + Path(folder).name).lstrip("/")
        for tags, kind in re.findall(r"^// \+genclient\n(.*?)^type (\w+) ", text, re.M | re.S):
            yield folder, (api_version, kind, plural_of(kind), "Cluster" if "nonNamespaced" in tags else "Namespaced")


def kubernetes_apis(release):
    branch = KUBERNETES[release]
    lifecycle = {}
    for path, text in files("kubernetes/api", branch, "APILifecycle", ["*/v1beta*/zz_generated.prerelease*", "*/v2beta*/zz_generated.prerelease*"]):
        for kind, event, minor in re.findall(r"\*(\w+)\) APILifecycle(\w+)\(\) \(major, minor int\) {\n\treturn 1, (\d+)", text):
            lifecycle[str(Path(path).parent), kind, event] = (1, int(minor))
    for folder, api in clients("kubernetes/api", branch, ["*/types*.go", ":!*alpha*"]):
        if api[1] == "Eviction":
            continue
        # Beta APIs that came after 1.23 are off by default, but for flow control's.
        if "beta" not in folder or (number(release) < lifecycle[folder, api[1], "Removed"] and (
                lifecycle[folder, api[1], "Introduced"] <= (1, 23) or folder.startswith("flowcontrol"))):
            yield api
    for api_version, kind, scope, since, removed in OTHER_KINDS:
        if number(since) <= number(release) < number(removed or "9.0"):
            yield api_version, kind, plural_of(kind), scope


def definitions(text):
    """Reads the few fields that matter by their indentation, since some files are templates."""
    text = re.sub(r"{{-? *if .*?{{-? *end *-?}}", "", text, flags=re.S)
    for document in re.split(r"^---.*$", text, flags=re.M):
        feature_set = re.search(r"^ +\"?release.openshift.io/feature-(?:set|gate)\"?: (.*)", document, re.M)
        if not re.search(r"^kind: CustomResourceDefinition", document, re.M) or (feature_set and "Default" not in feature_set[1]):
            continue
        spec = re.split(r"^\w", document.split("\nspec:\n")[1], flags=re.M)[0]
        group, scope = (re.search(rf"^  {name}: \"?([\w.-]+)", spec, re.M) for name in ("group", "scope"))
        kind, plural = (re.search(rf"^    {name}: (\w+)", spec, re.M)[1] for name in ("kind", "plural"))
        versions = spec.split("\n  versions:\n")[1]
        indent = re.search(r"^ *(?=- )", versions, re.M)[0]
        for version in re.split(rf"^{indent}- ", versions, flags=re.M)[1:]:
            version = indent + "  " + version
            if re.search(rf"^{indent}  served: true", version, re.M):
                name = re.search(rf"^{indent}  name: (\w+)", version, re.M)[1]
                yield group[1] + "/" + name, kind, plural, scope[1] if scope else "Namespaced", "CRD"


def openshift_apis(release):
    branch, found = "release-" + release, {}
    for _, api in clients("openshift/api", branch, [group + "/v1/*types*.go" for group in AGGREGATED]):
        found[api[:2]] = (*api, "aggregated")
    for name, paths, since in COMPONENTS:
        if number(release) >= number(since):
            for _, text in files("openshift/" + name, branch, "kind: CustomResourceDefinition", paths):
                found.update((api[:2], api) for api in definitions(text))
    return found.values()


def write(name, header, releases, apis_of):
    served = {release: set(apis_of(release)) for release in releases}
    rows = []
    for api in sorted(set().union(*served.values())):
        since = None
        for release in [*releases, ""]:
            if api in served.get(release, ()):
                since = since or release
            elif since:
                rows.append((since, release or "-", *api))
                since = None
    lines = ["# Written by hack/platform-apis.py.", "# " + "\t".join(header), *("\t".join(row) for row in rows)]
    (Path(__file__).parent.parent / "internal/platform" / name).write_text("\n".join(lines) + "\n")


columns = ["since", "removed", "apiVersion", "kind", "plural", "scope"]
write("kubernetes.tsv", columns, list(KUBERNETES), kubernetes_apis)
write("openshift.tsv", [*columns, "server"], OPENSHIFT, openshift_apis)
