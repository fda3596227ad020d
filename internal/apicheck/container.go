package apicheck

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
)

func (p pod) containers(spec spot) {
	list, names := spec.child("containers"), seen[string]{}
	if len(p.Containers) == 0 {
		list.required("")
	}
	for i := range p.Containers {
		at, c := list.index(i), &p.Containers[i]
		p.container(at, c)
		if names.again(c.Name) {
			at.child("name").duplicate(c.Name)
		}
		p.hooks(at, c)
	}
	distinctHostPorts(list, p.Containers)

	list = spec.child("initContainers")
	for i := range p.InitContainers {
		at, c := list.index(i), &p.InitContainers[i]
		p.container(at, c)
		if names.again(c.Name) && c.Name != "" {
			at.child("name").duplicate(c.Name)
		}
		distinctHostPorts(list, p.InitContainers[i:i+1])
		if c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways {
			p.hooks(at, c)
			continue
		}
		at.forbidAll("may not be set for init containers without restartPolicy=Always",
			member{"lifecycle", c.Lifecycle != nil}, member{"livenessProbe", c.LivenessProbe != nil},
			member{"readinessProbe", c.ReadinessProbe != nil}, member{"startupProbe", c.StartupProbe != nil})
	}
}

func (p pod) container(at spot, c *corev1.Container) {
	if name := at.child("name"); name.present(c.Name) {
		name.dnsLabel(c.Name)
	}
	at.child("image").present(c.Image)
	optionalOneOf(at.child("terminationMessagePolicy"), c.TerminationMessagePolicy, corev1.TerminationMessageReadFile, corev1.TerminationMessageFallbackToLogsOnError)
	containerPorts(at.child("ports"), c.Ports)
	variables(at, c)
	p.mounts(at.child("volumeMounts"), c)
	p.devices(at.child("volumeDevices"), c)
	optionalOneOf(at.child("imagePullPolicy"), c.ImagePullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	requirements(at.child("resources"), c.Resources, containerResourceName)
	p.claimUses(at.child("resources", "claims"), c.Resources.Claims)
	resizePolicies(at.child("resizePolicy"), c.ResizePolicy)
	p.containerSecurity(at.child("securityContext"), c.SecurityContext)
}

func containerPorts(list spot, ports []corev1.ContainerPort) {
	names := seen[string]{}
	for i, port := range ports {
		at := list.index(i)
		if name := at.child("name"); port.Name != "" && name.passes(func() { name.portName(port.Name) }) && names.again(port.Name) {
			name.duplicate(port.Name)
		}
		if port.ContainerPort == 0 {
			at.child("containerPort").required("")
		} else {
			at.child("containerPort").portNumber(port.ContainerPort)
		}
		if port.HostPort != 0 {
			at.child("hostPort").portNumber(port.HostPort)
		}
		at.child("protocol").protocol(port.Protocol)
	}
}

func distinctHostPorts(list spot, containers []corev1.Container) {
	taken := seen[string]{}
	for i := range containers {
		for j, port := range containers[i].Ports {
			if port.HostPort == 0 {
				continue
			}
			if socket := fmt.Sprintf("%s/%s/%d", cmp.Or(port.Protocol, corev1.ProtocolTCP), port.HostIP, port.HostPort); taken.again(socket) {
				list.index(i).child("ports").index(j).child("hostPort").duplicate(socket)
			}
		}
	}
}

// hooks checks what the kubelet calls in a container that keeps running.
func (p pod) hooks(at spot, c *corev1.Container) {
	if c.Lifecycle != nil {
		p.lifecycleHook(at.child("lifecycle", "postStart"), c.Lifecycle.PostStart)
		p.lifecycleHook(at.child("lifecycle", "preStop"), c.Lifecycle.PreStop)
	}
	fatalProbe(at.child("livenessProbe"), c.LivenessProbe)
	if ready := c.ReadinessProbe; ready != nil {
		probe(at.child("readinessProbe"), ready)
		if ready.TerminationGracePeriodSeconds != nil {
			at.child("readinessProbe", "terminationGracePeriodSeconds").invalid(*ready.TerminationGracePeriodSeconds, "must not be set for readinessProbes")
		}
	}
	fatalProbe(at.child("startupProbe"), c.StartupProbe)
}

func (p pod) lifecycleHook(at spot, hook *corev1.LifecycleHandler) {
	if hook == nil {
		return
	}
	handler(at, corev1.ProbeHandler{Exec: hook.Exec, HTTPGet: hook.HTTPGet, TCPSocket: hook.TCPSocket},
		option("sleep", hook.Sleep, func(at spot, sleep *corev1.SleepAction) {
			if sleep.Seconds < 0 || sleep.Seconds > p.gracePeriod() {
				at.invalid(sleep.Seconds, fmt.Sprintf("must be non-negative and less than terminationGracePeriodSeconds (%d)", p.gracePeriod()))
			}
		}))
}

// fatalProbe checks a probe whose failure ends the container.
func fatalProbe(at spot, fatal *corev1.Probe) {
	if fatal == nil {
		return
	}
	probe(at, fatal)
	if cmp.Or(fatal.SuccessThreshold, 1) != 1 {
		at.child("successThreshold").invalid(fatal.SuccessThreshold, "must be 1")
	}
}

func probe(at spot, probe *corev1.Probe) {
	handler(at, probe.ProbeHandler, option("grpc", probe.GRPC, func(at spot, call *corev1.GRPCAction) { at.child("port").portNumber(call.Port) }))
	notNegative(at.child("initialDelaySeconds"), &probe.InitialDelaySeconds)
	notNegative(at.child("timeoutSeconds"), &probe.TimeoutSeconds)
	notNegative(at.child("periodSeconds"), &probe.PeriodSeconds)
	notNegative(at.child("successThreshold"), &probe.SuccessThreshold)
	notNegative(at.child("failureThreshold"), &probe.FailureThreshold)
	if grace := probe.TerminationGracePeriodSeconds; grace != nil && *grace <= 0 {
		at.child("terminationGracePeriodSeconds").invalid(*grace, "must be greater than 0")
	}
}

// handler checks the actions that probes and lifecycle hooks share, and the one that only the caller has.
func handler(at spot, action corev1.ProbeHandler, own choice) {
	if !at.atMostOne("handler",
		option("exec", action.Exec, func(at spot, exec *corev1.ExecAction) {
			if len(exec.Command) == 0 {
				at.child("command").required("")
			}
		}),
		option("httpGet", action.HTTPGet, httpGet),
		option("tcpSocket", action.TCPSocket, func(at spot, socket *corev1.TCPSocketAction) { at.child("port").port(socket.Port) }),
		own,
	) {
		at.required("must specify a handler type")
	}
}

func httpGet(at spot, get *corev1.HTTPGetAction) {
	at.child("port").port(get.Port)
	optionalOneOf(at.child("scheme"), get.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	for _, header := range get.HTTPHeaders {
		at.child("httpHeaders").each(header.Name, validation.IsHTTPHeaderName(header.Name))
	}
}

func (s spot) portNumber(port int32) { s.each(port, validation.IsValidPortNum(int(port))) }

func (s spot) portName(name string) { s.each(name, validation.IsValidPortName(name)) }

func (s spot) port(port intstr.IntOrString) {
	if port.Type == intstr.String {
		s.portName(port.StrVal)
	} else {
		s.portNumber(port.IntVal)
	}
}

func (s spot) protocol(protocol corev1.Protocol) {
	optionalOneOf(s, protocol, corev1.ProtocolSCTP, corev1.ProtocolTCP, corev1.ProtocolUDP)
}
