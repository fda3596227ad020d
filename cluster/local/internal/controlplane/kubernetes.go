package controlplane

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/e2e-framework/klient/decoder"
	"sigs.k8s.io/e2e-framework/klient/k8s"
	"sigs.k8s.io/e2e-framework/klient/k8s/resources"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/tools"
	"github.com/olmspec/olmspec/cluster/local/internal/sandbox"
	"github.com/olmspec/olmspec/internal/platform"
)

const (
	apiServerURL = "https://127.0.0.1:6443"
	etcdURL      = "http://127.0.0.1:2379"
	// olmNamespace is OLM's own. It holds the Helm releases on v1.
	olmNamespace = "olm"

	auditPolicyFile = sandbox.Private + "/audit-policy.yaml"
	auditPolicy     = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: None
  verbs: [watch]
- level: None
  resources: [{resources: [events]}]
- level: None
  users: [system:serviceaccount:kube-system:namespace-controller]
- level: None
  nonResourceURLs: ["*"]
- level: Metadata
  users: [` + olmUser + `]
- level: Metadata
  userGroups: [system:serviceaccounts]
`
)

// Platform is the release of Kubernetes that planes run.
func Platform(ctx context.Context) (platform.Platform, error) {
	programs, err := tools.Find(tools.ControlPlane)
	if err != nil {
		return platform.Platform{}, err
	}
	said, err := exec.CommandContext(ctx, programs.Path("kube-apiserver"), "--version").Output()
	if err != nil {
		return platform.Platform{}, fmt.Errorf("asking kube-apiserver for its version: %w", err)
	}
	return platform.Found(strings.TrimPrefix(strings.TrimSpace(string(said)), "Kubernetes "), "")
}

func (p *Plane) startKubernetes(ctx context.Context) error {
	programs, err := tools.Find(tools.ControlPlane)
	if err != nil {
		return err
	}
	if p.credentials, err = newCredentials(); err != nil {
		return err
	}
	if err := p.credentials.write(p.box.Dir); err != nil {
		return err
	}
	p.REST = &rest.Config{
		Host:            apiServerURL,
		BearerToken:     p.credentials.token(harnessUser),
		TLSClientConfig: rest.TLSClientConfig{CAData: p.credentials.certificate},
		Dial:            p.box.Dial,
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
	if p.web, err = rest.HTTPClientFor(p.REST); err != nil {
		return err
	}

	if err := p.launch(sandbox.Program{Path: programs.Path("etcd"), Args: []string{
		"--data-dir=" + sandbox.Private + "/etcd",
		"--listen-client-urls=" + etcdURL, "--advertise-client-urls=" + etcdURL, "--listen-peer-urls=http://127.0.0.1:2380",
		"--logger=zap", "--log-level=warn", "--heartbeat-interval=100", "--election-timeout=500",
	}}); err != nil {
		return err
	}
	if err := p.await(ctx, "etcd", p.answers(etcdURL+"/health")); err != nil {
		return err
	}
	if err := p.launch(p.apiServer(programs)); err != nil {
		return err
	}
	if err := p.await(ctx, "kube-apiserver", p.answers(apiServerURL+"/readyz")); err != nil {
		return err
	}
	if err := p.installDefinitions(ctx); err != nil {
		return err
	}
	// The garbage collector looks for new kinds only twice a minute, so it starts after OLM's are there.
	return p.launch(sandbox.Program{Path: programs.Path("kube-controller-manager"), Args: []string{
		"--kubeconfig=" + p.path(kubeconfigFile(managerUser)),
		"--controllers=garbagecollector,namespace,serviceaccount,clusterrole-aggregation",
		"--use-service-account-credentials", "--leader-elect=false", "--secure-port=0",
		"--kube-api-qps=200", "--kube-api-burst=400", "--v=1",
	}})
}

func (p *Plane) apiServer(programs tools.Folder) sandbox.Program {
	return sandbox.Program{
		Path:  programs.Path("kube-apiserver"),
		Files: map[string]string{auditPolicyFile: auditPolicy, p.log("audit"): ""},
		Args: []string{
			"--etcd-servers=" + etcdURL,
			"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
			"--service-cluster-ip-range=10.96.0.0/16",
			"--tls-cert-file=" + p.path(certificateFile), "--tls-private-key-file=" + p.path(keyFile),
			"--token-auth-file=" + p.path(tokensFile), "--authorization-mode=RBAC",
			"--service-account-issuer=" + apiServerURL,
			"--service-account-key-file=" + p.path(accountKeyFile), "--service-account-signing-key-file=" + p.path(accountKeyFile),
			"--audit-policy-file=" + auditPolicyFile, "--audit-log-path=" + p.log("audit"), "--audit-log-format=legacy",
			"--audit-log-maxsize=100000", "--allow-privileged", "--enable-priority-and-fairness=false",
		},
	}
}

// installDefinitions creates OLM's namespaces and CRDs, and waits until their kinds are served.
func (p *Plane) installDefinitions(ctx context.Context) error {
	client, err := resources.New(p.REST)
	if err != nil {
		return err
	}
	for name := range sets.New(olmNamespace, p.CatalogNamespace) {
		if err := client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
			return err
		}
	}
	var defined []string
	err = decoder.DecodeEachFile(ctx, os.DirFS(p.olm.Path("crds")), "*.yaml", func(ctx context.Context, crd k8s.Object) error {
		defined = append(defined, crd.GetName())
		return client.Create(ctx, crd)
	})
	if err == nil && p.API == cluster.V0 {
		err = client.Create(ctx, platform.PackageServerCRD())
	}
	if err != nil {
		return fmt.Errorf("installing OLM's CRDs: %w", err)
	}
	finder, err := discovery.NewDiscoveryClientForConfig(p.REST)
	if err != nil {
		return err
	}
	return p.await(ctx, "kube-apiserver", func(context.Context) bool { return discovered(finder).HasAll(defined...) })
}

// discovered names the resources that clients can find, as their CRDs are named. It lags behind what is served.
func discovered(finder discovery.DiscoveryInterface) sets.Set[string] {
	names := sets.New[string]()
	lists, _ := finder.ServerPreferredResources() // what is missing is waited for
	for _, list := range lists {
		for _, resource := range list.APIResources {
			names.Insert(resource.Name + "." + path.Dir(list.GroupVersion))
		}
	}
	return names
}
